"""This module shows Markdown on a page. Raw HTML stays text, and nothing is loaded from afar."""

from functools import lru_cache

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup

from arena.text import printable_lines

_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])


def _as_links(inline: list[Token]) -> list[Token]:
    """Turn images into links, and drop the links to files beside the text, which no page has."""
    tokens, is_dropped = [], False
    for token in inline:
        if token.type == "image":
            link = Token("link_open", "a", 1, attrs={"href": token.attrs["src"]})
            words = Token("text", "", 0, content=token.content or "picture")
            tokens += _as_links([link, words, Token("link_close", "a", -1)])
            continue
        if token.type == "link_open":
            is_dropped = ":" not in str(token.attrs["href"])
        if not (is_dropped and token.tag == "a"):
            tokens.append(token)
    return tokens


@lru_cache(200)
def as_html(text: str, top_level: int = 3) -> Markup:
    """Return Markdown as HTML, in which the highest heading has this level."""
    tokens = _MARKDOWN.parse(printable_lines(text))
    levels = sorted({token.tag for token in tokens if token.type == "heading_open"})
    for token in tokens:
        if token.tag in levels:
            token.tag = f"h{min(6, top_level + levels.index(token.tag))}"
        token.children = token.children and _as_links(token.children)
    return Markup(_MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {}))
