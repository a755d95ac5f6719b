"""Choosing among themes by half of the authors, so that the other half can test the choice."""

from collections.abc import Iterator, Sequence

from folkgraph.splits.hypotheses.hypothesis import Hypothesis
from folkgraph.splits.hypotheses.split_pair import SplitPair
from folkgraph.splits.index.ranking import parse_lexica

_PROMISING_P = 0.02
_MOST_OVERLAP = 0.5  # the share of a lexicon that may be in a better one


def screened(searched: SplitPair, candidates: Sequence[Hypothesis], count: int) -> Iterator[Hypothesis]:
    """Up to `count` that show promise on the searched half, or else the nearest to it, the best first."""
    if not candidates:
        return
    evidence = searched.test(parse_lexica([each.lexicon for each in candidates]))
    p_values = [each.author_p_value for each in evidence]
    chosen: list[set[str]] = []
    for p, candidate in sorted(zip(p_values, candidates, strict=True), key=lambda each: each[0]):
        if len(chosen) == count or min(p_values) < _PROMISING_P <= p:
            return
        terms = set(candidate.lexicon)
        if all(len(terms & better) <= _MOST_OVERLAP * len(terms) for better in chosen):
            chosen.append(terms)
            yield candidate.model_copy(update={"held_out": True})
