import pytest

from arena.web.markdown import as_html


@pytest.mark.parametrize(
    ("text", "html"),
    [
        ("<script>x</script> *a*", "<p>&lt;script&gt;x&lt;/script&gt; <em>a</em></p>"),
        ("[a](javascript:x)", "<p>[a](javascript:x)</p>"),
        ("[a](https://example.org)", '<p><a href="https://example.org">a</a></p>'),
        ("![a](https://example.org/p)", '<p><a href="https://example.org/p">a</a></p>'),
        ("[a](other.md#b) ![c](d.png)", "<p>a c</p>"),
        ("# a\n### b", "<h3>a</h3>\n<h4>b</h4>"),
    ],
)
def test_markdown_runs_nothing_loads_nothing_and_fits_under_the_pages_headings(text, html):
    assert as_html(text).strip() == html
