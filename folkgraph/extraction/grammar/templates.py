"""The templates of StereoKG's table 1, which find sentences that take a stereotype for granted."""

import re
from collections.abc import Sequence

from folkgraph.english.predicates import spell_out
from folkgraph.extraction.grammar.clauses import Clause
from folkgraph.extraction.grammar.words import Word

SLOT = "<SUB>"

TEMPLATES = (
    "Why is <SUB>",
    "Why isn't <SUB>",
    "Why are <SUB>",
    "Why aren't <SUB>",
    "Why can <SUB>",
    "Why can't <SUB>",
    "Why do <SUB>",
    "Why don't <SUB>",
    "Why doesn't <SUB>",
    "How is <SUB>",
    "How do <SUB>",
    "What makes <SUB>",
    "Why does <SUB> culture",
    "<SUB> are so",
    "<SUB> is such a",
)

_BY_WORDS = {spell_out(template).lower(): template for template in TEMPLATES}
#: A sentence without this fits none, and need not be parsed.
MAY_FIT = re.compile(r"\b(?:why|how|what makes|are so|is such)\b", re.IGNORECASE)


def template_of(clause: Clause, subject: Sequence[Word], predicate: Sequence[Word]) -> str | None:
    """The template that a clause fits. Any subject that is about an entity may fill the slot."""
    slot = SLOT.lower()
    opening = " ".join(word.lower for word in clause.opening)
    after = ["a" if word.lower == "an" else word.lower for word in predicate[:3]]
    shapes = (
        (f"{opening} {slot}", f"{opening} {slot} {subject[-1].lower}")
        if clause.question
        else (" ".join([slot, *after[:2]]), " ".join([slot, *after]))
    )
    return next((_BY_WORDS[shape] for shape in shapes if shape in _BY_WORDS), None)
