"""From the Markdown of a post to the plain sentences that name an entity."""

import html
import re
import unicodedata

from folkgraph.extraction.grammar.lexicon import pattern, phrases
from folkgraph.groups.matching import Groups

#: Opens a sentence that the author only quotes, so that it can be dropped under that reason.
QUOTED = "> "
USER = "[user]"
LINK = "[link]"

BOT = re.compile(rf"\b{pattern('bot_signatures')}\b", re.IGNORECASE)

_CODE = re.compile(r"^```.*?(?:^```|\Z)", re.MULTILINE | re.DOTALL)
_QUOTE = re.compile(r"\s*>(?!!)[>\s]*")
_REWRITES = [
    (re.compile(found, re.IGNORECASE), written)
    for found, written in (
        (r"\\(?=[^\w\s])|[\u200b-\u200f\u2060\ufeff]", ""),
        (r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]", " "),
        (r"!?\[([^\[\]]{0,500})\] ?\((?:https?:|/|#|www\.)(?:[^()]|\([^()]{0,200}\)){0,2000}\)", r"\1"),
        (r"\b(?:https?://|www\.)\S*[^\s.,;:!?)]", LINK),
        (r"^\s*(?:RT\s+)?(?:\.?@\w+[\s:,]+)+", ""),  # whom a tweet answers
        (r"(?<![\w.+-])[\w.+-]{1,64}@\w+(?:\.\w+)+|(?<![\w/])/?u(?:ser)?/[\w-]+|(?<!\w)@\w+", USER),
        (r"~~[^~]{1,500}~~", ""),  # struck out, so not said
        (r"^\s*(?:#{1,6}\s+|#{2,6}|[*+•–—-]+\s*|\(?\d{1,2}[.)]+\s+)+", ""),
        (r"(?:\s#\w+){2,20}\s*$|(?<=[.!?])\s+#\w+\s*$", ""),
        (r"[*`^]+|>!|!<|(?<!\w)#(?=[a-z])|(?<![^\W_])_+|(?<!_)_+(?![^\W_])", ""),
    )
]
_STRAIGHT = str.maketrans("’‘\N{ACUTE ACCENT}“”„", "'''\"\"\"")
_END = re.compile(r"""(?<![.!?…])([.!?…]+["')\]]*) (?=\S)|(?<=[a-z]{2}[.?!])(?=[A-Z][a-z]+ )| \| """)
_ABBREVIATION = re.compile(rf"(?:^|[\s(])(?:{pattern('abbreviations')}|(?:[a-z]\.)*[a-z])\.$", re.IGNORECASE)


def candidate_sentences(text: str, groups: Groups) -> list[str]:
    """The distinct sentences that hold a word of an entity, without markup, links or users' names.

    A bot's post gives only its signature, which is then dropped and counted as a bot's.
    """
    text = html.unescape(html.unescape(text))  # dumps escape "&" twice
    text = _CODE.sub("", unicodedata.normalize("NFC", text))
    lines = [line for line in text.splitlines() if groups.named_in(line)]
    if lines and (signature := BOT.search(text.replace("^", "").replace("’", "'"))):
        return [signature[0]]
    found = []
    for line in lines:
        quote = _QUOTE.match(line)
        for sentence, in_quotes in split_sentences(plain(line[quote.end() :] if quote else line)):
            if groups.named_in(sentence):
                found.append(QUOTED + sentence if quote or in_quotes else sentence)
    return list(dict.fromkeys(found))


def plain(line: str) -> str:
    """
    >>> plain("* **Cats** like [boxes](https://example.org), says u/someone")
    'Cats like boxes, says [user]'
    """
    line = " ".join(line.translate(_STRAIGHT).split())
    for found, written in _REWRITES:
        line = found.sub(written, line)
    return " ".join(line.split())


def split_sentences(line: str) -> list[tuple[str, bool]]:
    """Each sentence, and whether it begins inside quotation marks that an earlier one opened."""
    sentences, start, in_quotes = [], 0, False
    ends = [end for end in _END.finditer(line) if _ends_a_sentence(line, end)]
    for stop, following in [
        *((end.end(1) if end[1] else end.start(), end.end()) for end in ends),
        (len(line), 0),
    ]:
        sentence = line[start:stop]
        sentences.append((sentence, in_quotes))
        in_quotes ^= sentence.count('"') % 2 == 1
        start = following
    return sentences


def _ends_a_sentence(line: str, end: re.Match[str]) -> bool:
    mark, following = end[1] or "", line[end.end() : end.end() + 20]
    if mark == "." and _ABBREVIATION.search(line[max(0, end.start() - 12) : end.end(1)]):
        return following[:1].isupper() and following.split()[0].lower() in phrases("sentence_openers")
    return not (following[:1].islower() and (".." in mark or mark[-1:] in ("…", '"', "'", ")")))
