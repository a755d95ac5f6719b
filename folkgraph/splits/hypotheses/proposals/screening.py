"""Choosing among themes by half of the authors, so that the other half can test the choice."""

from collections.abc import Sequence

from folkgraph.splits.hypotheses.hypothesis import Hypothesis
from folkgraph.splits.hypotheses.split_pair import SplitPair
from folkgraph.splits.index.ranking import parse_lexica

_PROMISING_P = 0.02
_MOST_OVERLAP = 0.5  # the share of a lexicon that may be in a better one


def screened(searched: SplitPair, candidates: Sequence[Hypothesis], count: int) -> list[Hypothesis]:
    """Up to `count` that show promise on the searched half, the best first."""
    evidence = searched.test(parse_lexica([each.lexicon for each in candidates])) if candidates else ()
    p_values = [each.author_p_value for each in evidence]
    chosen: list[Hypothesis] = []
    for p, candidate in sorted(zip(p_values, candidates, strict=True), key=lambda each: each[0]):
        if len(chosen) == count or p >= _PROMISING_P:
            break
        terms = set(candidate.lexicon)
        if all(len(terms.intersection(better.lexicon)) <= _MOST_OVERLAP * len(terms) for better in chosen):
            chosen.append(candidate.model_copy(update={"held_out": True}))
    return chosen
