"""The clauses that the rules find in labelled posts, each with the span of the post that a label gives it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property

from folkgraph.english.tokens import LETTERS
from folkgraph.extraction.grammar.extractor import Funnel
from folkgraph.extraction.rules.extractor import RuleExtractor
from folkgraph.extraction.rules.triples import Candidate
from folkgraph.schema.records import Passage
from folkgraph.schema.settings.root import Settings

SETTINGS = Settings(entities={"base": "catalogue"})


@dataclass(frozen=True)
class Found:
    post: int
    text: str  # of the post
    passage: Passage
    candidate: Candidate

    @cached_property
    def span(self) -> tuple[int, int]:
        """Of the first word for the group, or of the "they"."""
        return _span(self.text, self.candidate)


def unscreened() -> RuleExtractor:
    """An extractor that parses even unpromising sentences, since the screen learns from it."""
    extractor = RuleExtractor(SETTINGS)
    extractor.least_promise = 0
    return extractor


def find_clauses(posts: Sequence[str], screened: bool = False) -> list[Found]:
    extractor = RuleExtractor(SETTINGS) if screened else unscreened()
    passages = [(number, passage) for number, its in enumerate(extractor.passages(posts)) for passage in its]
    funnel = Funnel([passage for _, passage in passages])
    return [
        Found(passages[at][0], posts[passages[at][0]], passages[at][1], candidate)
        for at, candidate in extractor.candidates(extractor.statements(funnel), funnel)
    ]


def _span(post: str, candidate: Candidate) -> tuple[int, int]:
    """Cleaning has changed the post, so the word is looked for where its neighbours are most alike."""
    site = candidate.statement.clause.site
    before, after = (
        " ".join(word.lower for word in part) for part in (site.words[: site.place], site.words[site.place :])
    )

    def likeness(found: re.Match[str]) -> float:
        around = post[max(0, found.start() - 20) : found.start() + 60].lower()
        return SequenceMatcher(None, around, f"{before[-20:]} {after[:60]}").ratio()

    places = re.finditer(rf"(?<![^\W_]){LETTERS.findall(after)[0]}", post, re.IGNORECASE)
    return best.span() if (best := max(places, key=likeness, default=None)) else (0, 0)
