"""What lies behind one result: the terms, the posts and the authors at the top of its ranking."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from folkgraph.analysis.ranks import Ranks, share_in_top
from folkgraph.extraction.privacy import without_names
from folkgraph.schema.errors import FolkgraphError
from folkgraph.splits.hypotheses.batches import tested_authors
from folkgraph.splits.index.ranking import parse_lexica
from folkgraph.splits.index.store import Splits
from folkgraph.workspace.hypotheses import find_hypothesis
from folkgraph.workspace.workspace import Workspace


@dataclass(frozen=True)
class TermUse:
    term: str
    share: float  # of the score of the target's posts above the first cut
    target_posts: int  # that hold the term
    contrast_posts: int
    target_rate: float  # the same, as a share of the split
    contrast_rate: float


@dataclass(frozen=True)
class Explanation:
    hypothesis: dict[str, Any]
    terms: list[TermUse]  # those that drive the result first
    authors: int | None  # of the target's posts above the first cut, where authors are known
    top_author_share: float | None  # of those posts, from the most prolific of them
    examples: list[str]  # the best of those posts. Their wording can be traced, so they are for the owner.


def explain(ws: Workspace, id: str, examples: int = 5) -> Explanation:
    with ws.ledger.read() as db:
        hypothesis = find_hypothesis(db, id)
    splits, names = Splits(ws), [hypothesis[name] for name in ("target", "contrast", "topic")]
    if not all(splits.sides(*names)):
        raise FolkgraphError("the splits of this hypothesis have been removed")
    pair = splits.pair(names[0], names[1], names[2], tested_authors(hypothesis))
    [terms] = parse_lexica([hypothesis["lexicon"]])
    [scored], by_term = pair.scores([terms]), pair.search([[term] for term in terms])
    posts, scores = scored.indices, scored.data

    [in_top] = share_in_top(Ranks(scored, pair.posts), pair.cuts.item(0)).toarray()
    in_top[pair.first_contrast :] = 0
    total = float(in_top[posts] @ scores)
    uses = []
    for term, (holders, weights) in zip(terms, by_term, strict=True):
        ours = int(np.count_nonzero(holders < pair.first_contrast))
        theirs, share = len(holders) - ours, float(in_top[holders] @ weights) / total if total else 0.0
        rates = ours / pair.targets, theirs / (pair.posts - pair.targets)
        uses.append(TermUse(" ".join(term), share, ours, theirs, *rates))
    uses.sort(key=lambda use: (-use.share, -use.target_posts))

    by_author = np.bincount(pair.authors, in_top) if pair.has_authors and total else None
    best = posts[np.argsort(-scores * (in_top[posts] > 0), kind="stable")][: np.count_nonzero(in_top)]
    # One post from each author, so that the examples show the group and profile nobody.
    firsts = np.sort(np.unique(pair.authors[best], return_index=True)[1])
    return Explanation(
        hypothesis,
        uses,
        authors=None if by_author is None else int(np.count_nonzero(by_author)),
        top_author_share=None if by_author is None else float(by_author.max() / by_author.sum()),
        examples=[without_names(text) for text in pair.ranking.texts(best[firsts[:examples]])],
    )
