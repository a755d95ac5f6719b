"""How much of a group a claim covers: "most", "so many", "the vast majority of", "one in ten"."""

import re
from collections.abc import Sequence

from folkgraph.extraction.grammar.lexicon import entries, pattern, phrases
from folkgraph.extraction.grammar.words import Word, holds

_NUMBER = rf"(?:[\d.,/]*\d|{pattern('numerals')}(?:-\w+)?)"
_QUANTIFIER = re.compile(
    rf"""(?:{pattern("approximators")}\ |{_NUMBER}\ times\ )*
    (?: (?:(?:an?|the|{_NUMBER})\ )? (?:(?:very\ )?{pattern("portion_sizes")}\ )* {pattern("portions")}\ of
      | (?:many|some|most)\ (?:,\ )?if\ not\ (?:most|all)(?:\ ,)?(?:\ of)?
      | (?:an?\ [a-z]+\ |some\ )?{_NUMBER}\ (?:%|percent|per\ cent|millions?|billions?)(?:\ of)?
      | {_NUMBER}\ (?:in|of|out\ of)(?:\ every)?\ {_NUMBER}
      | \d+/\d+(?:\ of)?
      | (?:the\ )?(?:most|majority)(?:\ of)?
      | {pattern("quantifiers")}(?:\ of)?
    )\ """,
    re.VERBOSE,
)
_LONGEST = 9
_LAST_WORDS = phrases("quantifiers", "numerals") | {"of", "%", "percent", "million", "billion", "majority"}
_VALUES = dict(zip(entries("numerals"), [*range(1, 10), *range(10, 100, 10)], strict=True))
_NUMBERS = re.compile(rf"\d+(?:\.\d+)?|\b{pattern('numerals')}\b")


def quantifier_length(words: Sequence[Word]) -> int:
    """The number of words in the quantifier that opens a noun phrase."""
    found = _QUANTIFIER.match(" ".join([word.lower.replace(" ", "_") for word in words[:_LONGEST]]) + " ")
    return found[0].count(" ") if found else 0


def is_scarce(quantifier: Sequence[Word]) -> bool:
    """Whether it says that most of the group is not so: "few", "only some", "20% of", "one in ten"."""
    text = " ".join(word.lower for word in quantifier)
    numbers = [_VALUES.get(found) or float(found) for found in _NUMBERS.findall(text)]
    if re.search("%|cent", text) and numbers:
        return numbers[0] < 50
    if len(numbers) == 2:
        return numbers[0] < numbers[1] / 2
    return holds(quantifier, "scarcities") and "a few" not in text


def quantifier_before(words: Sequence[Word], end: int) -> int:
    """The number of words in the quantifier that ends at a place."""
    if end < 1 or not (words[end - 1].lower in _LAST_WORDS or words[end - 1].lower[-1].isdigit()):
        return 0
    lengths = range(min(end, _LONGEST - 1), 0, -1)
    return next((length for length in lengths if quantifier_length(words[end - length : end]) == length), 0)
