"""From a post's HTML or Markdown to its lines of text. The text itself shows which markup it is in."""

import re
from collections.abc import Iterator

from folkgraph.extraction.encoding import unescaped
from folkgraph.extraction.privacy import USER, is_profile

_HTML = re.compile(r"<(?:br ?/?>|p>|a [^<>]{0,500}href=|/(?:p|div|span|blockquote|li|b|i|em|strong)>)", re.I)
#: A paragraph without these is spared the parser. Stray stars and bullets go later.
_MARKDOWN = re.compile(r"[>`\\_~\]](?:(?<!\])| ?[(\[])")
#: Code fences and references, which reach over paragraphs.
_SPANNING = ("```", "~~~", "]: ")
_REPLY = re.compile(r">>>?(?:/\w+/)?\d+(?: \(OP\))?")
_SPOILER = re.compile(r">!|!<")
#: Greentext has no space after its mark, and ends with its line, unless that was merely wrapped.
_GREENTEXT = re.compile(r"^>(?![\s>])(?!.{60,}\n[a-z]).*\n", re.MULTILINE)
#: People indent paragraphs far more often than they mean code by it.
_INDENT = re.compile(r"^((?:[ \t]*(?:>|[-*+](?=\s)|\d+[.)](?=\s)))*+)(?:[ \t]{2,}|\t)", re.MULTILINE)
#: The parser would take "<your name>" for HTML, and strike out what stands between "~5" and "~9".
_LITERAL = re.compile(r"\\?(?:(<)(?![a-z]+:[^\s<>]*>|[^\s<>@]+@[^\s<>]+>)|~(?<![~/]~)(?!~))")
_LESS_THAN, _TILDE = "\ufdd0", "\ufdd1"  # no characters: they stand in while it parses

_UNSAID = "pre, script, style, s, del, strike, .quotelink, .deadlink, .quote-inline"
_QUOTES = "blockquote, span.quote"
_BLOCKS = "p, br, div, li, td, th, hr, h1, h2, h3, h4, h5, h6"
_OPEN, _CLOSE = "\x0e", "\x0f"  # around a quote; `as_typed` has taken any out of the text


def lines_of(text: str) -> list[tuple[str, bool]]:
    """Each line of what the post shows, and whether it is quoted. Code and what is struck out are not said.

    >>> lines_of("> One\\ntwo\\n\\n[Three](/wiki) ~~four~~")
    [('One', True), ('two', True), ('Three ', False)]
    """
    if "<" in text and _HTML.search(text):
        return list(_html_lines(text))
    text = unescaped(text).replace("\r\n", "\n")
    if ">" in text:
        text = _GREENTEXT.sub("\\g<0>\n", _SPOILER.sub("", _REPLY.sub("", text)))
    lines: list[tuple[str, bool]] = []
    is_marked_up = _MARKDOWN.search(text)
    is_one_part = not is_marked_up or any(map(text.__contains__, _SPANNING))
    for part in [text] if is_one_part else text.split("\n\n"):
        if is_marked_up and _MARKDOWN.search(part):
            lines += _html_lines(_as_html(part))
        else:
            lines += [(line, False) for line in part.splitlines() if line]
    return lines


def _as_html(markdown: str) -> str:
    from pyromark import Options, html

    markdown = _INDENT.sub(r"\1 ", markdown.replace("] (", "]("))
    if "<" in markdown or "~" in markdown:
        markdown = _LITERAL.sub(lambda mark: _LESS_THAN if mark[1] else _TILDE, markdown)
    page = html(markdown, options=Options.ENABLE_STRIKETHROUGH)
    return page.replace(_LESS_THAN, "&lt;").replace(_TILDE, "~")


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
