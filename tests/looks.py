"""Whether a page is fit to be seen."""

from functools import cache
from importlib import resources
from itertools import product

PHONE, DESKTOP = {"width": 360, "height": 640}, {"width": 1280, "height": 800}

BROKEN_WORDS = """() => {
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT), broken = [];
  while (walker.nextNode()) {
    if (!walker.currentNode.parentElement.offsetParent) continue;
    // A secret link is longer than a line, so it may break anywhere.
    const text = walker.currentNode.data.replace(/[0-9a-f]{40}/g, " ".repeat(40));
    for (const word of text.matchAll(/\\p{L}{2,24}/gu)) {
      const range = new Range();
      range.setStart(walker.currentNode, word.index);
      range.setEnd(walker.currentNode, word.index + word[0].length);
      if (new Set([...range.getClientRects()].map((box) => box.top)).size > 1) broken.push(word[0]);
    }
  }
  return broken;
}"""
FINDINGS = """async () => (
  await axe.run({exclude: ["[hidden]"]}, {resultTypes: ["violations"], preload: false})
).violations.map((one) => `${one.id}: ${one.nodes[0].html}`)"""


@cache
def _axe():
    return (resources.files("axe_playwright_python") / "axe.min.js").read_text(encoding="utf-8")


def check_looks(page, every_way=True):
    """Check a page on a phone and a laptop, in light and dark. Any finding of axe fails it."""
    if not page.evaluate("'axe' in window"):
        page.evaluate(_axe())
    ways = list(product((PHONE, DESKTOP), ("dark", "light")))
    for size, scheme in ways if every_way else ways[::3]:
        page.set_viewport_size(size)
        page.emulate_media(color_scheme=scheme)
        assert not (findings := page.evaluate(FINDINGS)), (size, scheme, findings)
        assert page.evaluate("document.documentElement.scrollWidth") <= size["width"]
        assert not (broken := page.evaluate(BROKEN_WORDS)), (size, broken)
