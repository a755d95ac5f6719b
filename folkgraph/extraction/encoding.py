"""Undoing what programs did to a post's characters on its way into a file."""

import html
import re
import unicodedata

_BYTES_LITERAL = re.compile(r"""^b(['"])(.*)\1(?=\r?$)""", re.MULTILINE)
_ESCAPED_UTF8 = re.compile(r"\\x[c-f][\da-f]\\x[89ab][\da-f]")
_ESCAPE = re.compile(rb"""\\(?:x[\da-f]{2}|[nrt\\'"])""")
#: The first two bytes of a UTF-8 character, read one by one. Whether they really are that is ftfy's to say.
_MAY_BE_MOJIBAKE = re.compile(r"[Â-ô√][^\x00-\x7f]|Ã ")
_INVISIBLE = re.compile(r"[\xad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff]")
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1f\x7f-\x9f\ud800-\udfff]")
_STRAIGHT = {"'": "’‘\N{ACUTE ACCENT}", '"': "“”„"}


def as_typed(text: str) -> str:
    r"""The text without printed bytes and mojibake.

    >>> as_typed(r"b'caf\xc3\xa9s'"), as_typed("cafÃ©s")
    ('cafés', 'cafés')
    """
    if (text.startswith(("b'", 'b"')) and _BYTES_LITERAL.match(text)) or _ESCAPED_UTF8.search(text):
        escaped = _BYTES_LITERAL.sub(r"\2", text).encode(errors="replace")
        text = _ESCAPE.sub(_byte, escaped).decode(errors="replace")
    if not text.isascii() and _MAY_BE_MOJIBAKE.search(text):
        from ftfy import fix_encoding

        text = fix_encoding(text)
    return _CONTROL.sub(" ", text)


def unescaped(text: str) -> str:
    return html.unescape(html.unescape(text))  # dumps escape "&" twice


def in_plain_characters(text: str) -> str:
    """With straight quotation marks, one spelling of each accent, and nothing invisible."""
    if text.isascii():
        return text
    for straight, curly in _STRAIGHT.items():
        for mark in curly:
            text = text.replace(mark, straight)
    return unicodedata.normalize("NFC", _INVISIBLE.sub("", text))


def _byte(escape: re.Match[bytes]) -> bytes:
    return escape[0].decode("unicode_escape").encode("latin-1")
