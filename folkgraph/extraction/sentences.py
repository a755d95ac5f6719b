"""From a post, as its platform delivers it, to plain sentences that identify nobody."""

import re
import tomllib
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from folkgraph.english.stop_words import FUNCTION_WORDS
from folkgraph.english.tokens import EMOJI
from folkgraph.extraction.encoding import as_typed, in_plain_characters
from folkgraph.extraction.markup import lines_of
from folkgraph.extraction.privacy import MAY_NAME, without_names

#: Opens a sentence that the author only quotes, so that it can be dropped under that reason.
QUOTED = "> "

_LISTS = {
    name: [entry.strip() for entry in entries.split(",")]
    for name, entries in tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8")).items()
}
BOT = re.compile(rf"\b(?:{'|'.join(map(re.escape, _LISTS['bot_signatures']))})\b", re.IGNORECASE)
_ABBREVIATIONS = frozenset(_LISTS["abbreviations"])
_OPENERS = frozenset(_LISTS["sentence_openers"])

#: Whom a post answers, a heading's marks, or a bullet.
_OPENING = re.compile(r"(?:RT )?(?:\.?\[user\][ :,]+)+|(?:#{1,6} |#{2,6}|[*+•–—-]+ ?|\(?\d{1,2}[.)]+ )+")
_CLOSING_HASHTAGS = re.compile(r"(?: #\w+){2,20}$|(?<=[.!?]) #\w+$")
_STRAY_MARK = re.compile(r"[*`^#_](?:(?<![#_])|(?<=#)(?<!\w#)(?=[A-Za-z])|(?<=_)(?:(?<![^\W_]_)|(?![^\W_])))")

_PICTURE = rf"(?:{EMOJI}|[\u2b00-\u2bff\u231a-\u23ff\U0001f000-\U0001f2ff\U000e0020-\U000e007f\ufe0f])"
_FACE = r"(?<!\S)[:;]['-]?[()DPp]+(?!\S)"
_MAY_HOLD_FACE = re.compile(r"[:;]['-]?[()DPp]")
_PICTURES = re.compile(rf"(?:{_PICTURE}|{_FACE})(?: ?{_PICTURE})* ?")
_FLAG = re.compile(r"[\U0001f1e6-\U0001f1ff]")
#: A line without this needs no cleaning, and holds no picture.
_MAY_NEED_CARE = rf"[^ -~]|[*`^#_]|^ ?(?:[(\d+-]|RT |\.?\[)|{_MAY_HOLD_FACE.pattern}|{MAY_NAME}"
_CONTINUING = frozenset({"and", "or", "of", "with", "to", "in", "for", "than", "are", "is"})

#: Closing marks and a space; a mark whose space was forgotten; or a table's bar.
_END = re.compile(
    r"""[.!?…|] (?:
        (?<![.!?…|].) (?<!\|) [.!?…]* ["')\]]* \ | (?<=[a-z]{2}[.?!]) (?=[A-Z][a-z]+\ )
        | (?<=[a-z]{3}[.?!]) (?=[a-z]{4,}\ [a-z]+\ ) | (?<=\ \|) \ )""",
    re.VERBOSE,
)
_INITIALS = re.compile(r"(?:[a-z]\.)*[a-z]")


class Sentence(NamedTuple):
    text: str
    quoted: bool  # by its markup, or by quotation marks that an earlier sentence opened
    paragraph: int


def post_sentences(texts: Sequence[str]) -> list[list[Sentence]]:
    """All of each post's sentences, in order, without markup, links, users' names or phone numbers.

    >>> (post,) = post_sentences(["* **Cats** like [boxes](/b), says u/ann 😂 I agree."])
    >>> [sentence.text for sentence in post]
    ['Cats like boxes, says [user] 😂', 'I agree.']
    """
    posts = [lines_of(as_typed(text)) for text in texts]
    lines = [in_plain_characters(line) for post in posts for line, _ in post]
    lines = [_evenly_spaced(line) if "  " in line else line for line in lines]
    parts = (
        _parts(line) if needs_care else (line,)
        for line, needs_care in zip(lines, matching(lines, _MAY_NEED_CARE), strict=True)
    )
    return [list(_sentences(post, parts)) for post in posts]


def _sentences(lines: list[tuple[str, bool]], parts: Iterator[Iterable[str]]) -> Iterator[Sentence]:
    """Of one post. It takes from `parts` those of each of its lines."""
    for paragraph, (_, quoted) in enumerate(lines):
        in_quotes = False
        for sentence in chain.from_iterable(map(_split, next(parts))):
            yield Sentence(sentence, quoted or in_quotes, paragraph)
            if '"' in sentence:
                in_quotes ^= sentence.count('"') % 2 == 1


def bot_signatures(texts: Sequence[str]) -> list[str | None]:
    """For each post, the words by which it says that a program wrote it."""
    plain = [text.replace("^", "").replace("’", "'") for text in texts]
    encoded = [text.encode(errors="replace") for text in plain]  # a raw text may hold half a character
    return [
        found[0].lower() if may_say and (found := BOT.search(text)) else None
        for text, may_say in zip(plain, matching(encoded, f"(?i){BOT.pattern}"), strict=True)
    ]


def matching(texts: Sequence[str | bytes], pattern: str) -> list[bool]:
    """Which texts hold a pattern. On many at once, RE2 is ten to a hundred times faster than Python."""
    import pyarrow as pa
    import pyarrow.compute as pc

    found: list[bool] = pc.match_substring_regex(pa.array(texts, pa.large_string()), pattern).to_pylist()
    return found


def _parts(line: str) -> Iterable[str]:
    line = _plain(line)
    return _between_pictures(line) if not line.isascii() or _MAY_HOLD_FACE.search(line) else (line,)


def _plain(line: str) -> str:
    line = without_names(_evenly_spaced(line))
    if opening := _OPENING.match(line):
        line = line[opening.end() :]
    if "#" in line:
        line = _CLOSING_HASHTAGS.sub("", line)
    line, marks = _STRAY_MARK.subn("", line)
    # A mark may have hidden a name, as in "@**ann**".
    return without_names(_evenly_spaced(line)) if marks else line


def _evenly_spaced(line: str) -> str:
    return " ".join(line.split())


def _between_pictures(line: str) -> Iterator[str]:
    """An emoji where a full stop could stand ends a sentence. One within a clause is left out."""
    part, start = "", 0
    for pictures in _PICTURES.finditer(line):
        part += line[start : pictures.start()]
        start = pictures.end()
        following = line[start : start + 20].partition(" ")[0]
        if part and _could_end(part[-200:].split(), following, is_flag=bool(_FLAG.match(pictures[0]))):
            yield f"{part.rstrip()} {pictures[0].rstrip()}"
            part = ""
        elif part:
            part = part.rstrip() + " " * (following[:1] not in ".,;:!?)")
    yield part + line[start:]


def _could_end(before: list[str], following: str, is_flag: bool) -> bool:
    if not following or (following[0].isupper() and not following.isupper() and not is_flag):
        return True
    is_clause = len(before) >= 3 and before[-1].lower() not in FUNCTION_WORDS
    return is_clause and following[0].isalnum() and following not in _CONTINUING


def _split(text: str) -> Iterator[str]:
    start = 0
    for end in _END.finditer(text):
        if _ends_a_sentence(text, end) and (sentence := text[start : end.end()].strip("| ")):
            yield sentence
            start = end.end()
    if rest := text[start:].strip("| "):
        yield rest


def _ends_a_sentence(text: str, end: re.Match[str]) -> bool:
    mark, following = end[0].rstrip(), text[end.end() : end.end() + 20]
    if not following.isascii() and _PICTURES.fullmatch(following):
        return False  # it comments on the sentence before it
    if mark == ".":
        word = text[max(0, end.start() - 12) : end.start()].replace("(", " ").rpartition(" ")[2].lower()
        if word in _ABBREVIATIONS or _INITIALS.fullmatch(word):
            return following[:1].isupper() and following.split()[0].lower() in _OPENERS
        return True
    return not (following[:1].islower() and (".." in mark or mark[-1] in "…\"')"))
