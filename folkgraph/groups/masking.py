"""Hiding the names of groups, so that a model cannot judge a text by whom it names."""

import re
from collections.abc import Iterable

from folkgraph.groups.aliases import Alias, Mention
from folkgraph.groups.senses import is_identity

_HOLE = "\N{OBJECT REPLACEMENT CHARACTER}"
_NAMING_PHRASE = re.compile(
    rf"(?:\b(an?|the)\s+)?{_HOLE}(?:[\s-]+(?:{_HOLE}|(?:people|persons?|folks?)\b))*(['’]s\b|['’](?=\s+\w))?",
    re.IGNORECASE,
)
_COPULA = re.compile(r"\b(?:is|are|was|were)(?: (?:not|all|just|an?))* $")


def masked(text: str, mentions: Iterable[Mention], by_type: bool) -> str:
    """Every group becomes "people", with its article and possessive brought into line.

    Two texts which differ only in their groups so become one text. Masking by type, as StereoKG does, writes
    "nation" or "religion" instead, and so hides only the differences within a kind.
    """
    pieces: list[str] = []
    end = 0
    for found in mentions:
        before, entity = text[end : found.start], found.alias.entity
        if pieces and entity.modifiers and not is_identity(entity.kind) and _COPULA.search(before):
            continue  # in "Germans are rich people", it is what is said
        pieces += [before, _type_of(found.alias) if by_type else _HOLE]
        end = found.end
    holed = "".join([*pieces, text[end:]])
    # The last full stop of "U.S." also ends a sentence.
    holed += "." if pieces and end == len(text) and text.endswith(".") else ""
    return _NAMING_PHRASE.sub(_people, holed)


def _type_of(alias: Alias) -> str:
    return f"{alias.entity.mask} people" if alias.roles == {"members"} else alias.entity.mask


def _people(phrase: re.Match[str]) -> str:
    article, possessive = phrase.groups()
    noun = "a person" if (article or "the").lower() != "the" else "people"
    return (noun if phrase.start() else noun.capitalize()) + ("'s" if possessive else "")
