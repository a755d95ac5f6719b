"""From a post's HTML or Markdown to its lines of text. The text itself shows which markup it is in."""

import re
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING

from folkgraph.extraction.encoding import unescaped
from folkgraph.extraction.privacy import USER, is_profile

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_HTML = re.compile(r"<(?:br ?/?>|p>|a [^<>]{0,500}href=|/(?:p|div|span|blockquote|li|b|i|em|strong)>)", re.I)
#: A paragraph without these is spared the parser, which is slow. Stray stars and bullets go later.
_MARKDOWN = re.compile(r"[>`\\_~]|\] ?[(\[]")
#: Code fences and references, which reach over paragraphs.
_SPANNING = ("```", "~~~", "]: ")
_REPLY = re.compile(r">>>?(?:/\w+/)?\d+(?: \(OP\))?")
_SPOILER = re.compile(r">!|!<")
#: Greentext has no space after its mark, and ends with its line, unless that was merely wrapped.
_GREENTEXT = re.compile(r"^>(?![\s>])(?!.{60,}\n[a-z]).*\n", re.MULTILINE)

_UNSAID = "pre, script, style, s, del, strike, .quotelink, .deadlink, .quote-inline"
_QUOTES = "blockquote, span.quote"
_BLOCKS = "p, br, div, li, td, th, hr, h1, h2, h3, h4, h5, h6"
_OPEN, _CLOSE = "\x0e", "\x0f"  # around a quote; `as_typed` has taken any out of the text


def lines_of(text: str) -> Iterator[tuple[str, bool]]:
    """Each line of what the post shows, and whether it is quoted. Code and what is struck out are not said.

    >>> list(lines_of("> One\\ntwo\\n\\n[Three](/wiki) ~~four~~"))
    [('One', True), ('two', True), ('Three ', False)]
    """
    if "<" in text and _HTML.search(text):
        yield from _html_lines(text)
        return
    text = unescaped(text).replace("\r\n", "\n")
    if ">" in text:
        text = _GREENTEXT.sub("\\g<0>\n", _SPOILER.sub("", _REPLY.sub("", text)))
    for part in [text] if any(mark in text for mark in _SPANNING) else text.split("\n\n"):
        if _MARKDOWN.search(part):
            yield from _html_lines(_markdown().render(part.replace("] (", "](")))
        else:
            yield from ((line, False) for line in part.splitlines())


def _html_lines(html: str) -> Iterator[tuple[str, bool]]:
    from selectolax.lexbor import LexborHTMLParser

    page = LexborHTMLParser(html)
    for node in reversed(page.css(_UNSAID)):  # backwards, so that a node goes before the one that holds it
        node.decompose()
    for link in reversed(page.css("a")):
        if is_profile(link.attributes.get("href") or ""):
            link.replace_with(USER)  # its text is the person's name
    for selector, before, after in ((_BLOCKS, "\n", "\n"), (_QUOTES, f"\n{_OPEN}\n", f"\n{_CLOSE}\n")):
        for node in page.css(selector):
            node.insert_before(before)
            node.insert_after(after)
    depth = 0
    for line in page.text().splitlines():
        depth += (line == _OPEN) - (line == _CLOSE)
        if line not in (_OPEN, _CLOSE, ""):
            line = _REPLY.sub("", line).lstrip()
            yield line.lstrip("> "), depth > 0 or line.startswith(">")


@cache
def _markdown() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    # People indent paragraphs far more often than they mean code by it.
    return MarkdownIt("commonmark", {"html": False}).enable("strikethrough").disable("code")
