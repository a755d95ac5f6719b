"""How much of a group a claim covers: "most", "so many", "the vast majority of", "one in ten"."""

import re
from collections.abc import Sequence

from folkgraph.ingest.extraction.lexicon import pattern
from folkgraph.ingest.extraction.words import Word

_NUMBER = rf"(?:[\d.,/]*\d|{pattern('numerals')}(?:-\w+)?)"
_QUANTIFIER = re.compile(
    rf"""(?:{pattern("approximators")}\ )*
    (?: (?:(?:an?|the|{_NUMBER})\ )? (?:(?:very\ )?{pattern("portion_sizes")}\ )* {pattern("portions")}\ of
      | {_NUMBER}\ (?:%|percent|per\ cent|million|billion)(?:\ of)?
      | {_NUMBER}\ (?:in|of|out\ of)(?:\ every)?\ {_NUMBER}
      | (?:the\ )?(?:most|majority)(?:\ of)?
      | {pattern("quantifiers")}(?:\ of)?
    )\ """,
    re.VERBOSE,
)
_LONGEST = 9


def quantifier_length(words: Sequence[Word]) -> int:
    """The number of words in the quantifier that opens a noun phrase."""
    found = _QUANTIFIER.match("".join(f"{word.lower.replace(' ', '_')} " for word in words[:_LONGEST]))
    return found[0].count(" ") if found else 0
