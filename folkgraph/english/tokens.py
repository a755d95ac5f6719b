"""Where words begin and end.

`words` is the answer unless a caller needs more: each of the others says what. Ids are made of `words`,
and stored indexes of `search_words`, so neither may change without a migration.
"""

import re
from collections.abc import Iterator
from unicodedata import normalize

WORD = re.compile(r"\w+(?:['’]\w+)*")
LETTERS = re.compile(r"[^\W_]+")
_UNSPACED = r"\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"  # Thai, Japanese, Chinese, Korean
#: Letters with their vowel signs; one at a time in the scripts that put no space after a name.
LETTERS_OF_ANY_SCRIPT = re.compile(rf"(?:[^\W_{_UNSPACED}]+|[\u0900-\u0963\u0970-\u0dff])+|[{_UNSPACED}]")
EMOJI = r"[\u2600-\u27bf\U0001f300-\U0001faff]"
#: For DuckDB: a word with the marks that hold it together, as in "10,000", "u.s" and "ex-muslims".
COMPOUND = r"\pN+(?:[,.:/]\pN+)+\pL*|\pL(?:\.\pL)+\b|[\pL\pN][\pL\pN\pM]*(?:['&-][\pL\pN]+)*"

_ASCII_LETTERS = bytes(byte if bytes([byte]).isalnum() else ord(" ") for byte in range(256)).lower()
_ASCII_RUN = re.compile(r"[A-Za-z0-9]+")
_CLITIC = r"(?:s|re|ve|m|d|ll)\b"
_WORD_OR_FIGURE = re.compile(rf"\d+(?:[.,]\d+)+|{WORD.pattern}|[%$€£+#]")
_SEARCH_WORD = re.compile(rf"{LETTERS.pattern}(?:'(?!{_CLITIC}){LETTERS.pattern})*|{EMOJI}")

#: What a parser takes for one token: punctuation and clitics too, and abbreviations whole.
PARSER_TOKEN = re.compile(
    rf"""[a-z]++(?=\ )  # most tokens, which are so spared the other tests
    | \[(?:user|link|phone)\] | (?<!\w)(?:/?r)?/\w+ | tl;dr | and/or | (?:[a-z]\.){{2,}}
    | \b(?:mrs?|ms|dr|st|vs|etc)\.
    | [$€£]?\d+(?:[.,:/–-]\d+)+(?:-?\w)* | \b\w(?:-{{2,}}|\*+)(?=\s) | (?<=\w)'{_CLITIC}
    | [$€£]?\w+(?:(?:-|'(?!{_CLITIC}))\w+)* | \.{{2,}} | -{{2,}} | \S""",
    re.VERBOSE | re.IGNORECASE,
)


def words(text: str, figures: bool = False) -> list[str]:
    """The lower-cased words of a text. With `figures`, "1.5" is not "1 5", nor "5%" "$5".

    >>> words("Don’t LOVE non-Christians!"), words("1.5%", figures=True)
    (["don't", 'love', 'non', 'christians'], ['1.5', '%'])
    """
    return (_WORD_OR_FIGURE if figures else WORD).findall(text.lower().replace("’", "'"))


def letter_runs(text: str) -> list[str]:
    """The lower-cased runs of letters or digits, by which names are found.

    >>> letter_runs("An ex-Baha'i"), letter_runs("Türk 德国人")
    (['an', 'ex', 'baha', 'i'], ['türk', '德', '国', '人'])
    """
    if text.isascii():  # most texts, at a fifth of the cost
        return _spaced(text).split()
    return [run.lower() for run in LETTERS_OF_ANY_SCRIPT.findall(text)]


class RunFinder:
    """Where the `letter_runs` of a text stand. Only those that are asked for are looked for.

    >>> next(RunFinder("To be, or not to be", ["to", "be", "or", "not", "to", "be"]).onwards(4)).span()
    (14, 16)
    """

    def __init__(self, text: str, runs: list[str]) -> None:
        self._text, self._runs, self._place, self._start = text, runs, 0, 0
        self._spaced = f" {_spaced(text)} " if text.isascii() else ""
        self._spans = [] if self._spaced else [run.span() for run in LETTERS_OF_ANY_SCRIPT.finditer(text)]

    def span(self, place: int) -> tuple[int, int]:
        """No place may lie before the one that was last asked for."""
        if self._spans:
            return self._spans[place]
        run, start = self._runs[place], self._start - 1
        for _ in range(self._runs[self._place : place].count(run) + 1):
            start = self._spaced.index(f" {run} ", start + 1)
        self._place, self._start = place, start
        return start, start + len(run)

    def onwards(self, place: int) -> Iterator[re.Match[str]]:
        """The runs from such a place on."""
        return (_ASCII_RUN if self._spaced else LETTERS_OF_ANY_SCRIPT).finditer(
            self._text, self.span(place)[0]
        )


def _spaced(text: str) -> str:
    return text.encode().translate(_ASCII_LETTERS).decode()


def search_words(text: str) -> tuple[str, ...]:
    """The words that are indexed and searched. Nothing is stemmed or stopped: style lives in such details.

    >>> search_words("The rabbi’s _very_ well-read; I can't😂")
    ('the', 'rabbi', 's', 'very', 'well', 'read', 'i', "can't", '😂')
    """
    if text.isascii() and text.replace(" ", "").isalnum():  # most terms, at a quarter of the cost
        return tuple(text.lower().split())
    return tuple(_SEARCH_WORD.findall(normalize("NFKC", text).lower().replace("’", "'")))
