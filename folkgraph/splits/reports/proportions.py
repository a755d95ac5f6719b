"""The share of posts that use a lexicon, between demographics and between topics (SPLITS!, table 1)."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np
import pandas as pd

from folkgraph.analysis.lift import more_often
from folkgraph.schema.errors import FolkgraphError
from folkgraph.splits.index.ranking import parse_lexica
from folkgraph.splits.index.store import Splits

_COLUMNS = ("demographic", "topic", "matches", "posts", "share")


def proportions(
    splits: Splits, lexicon: Sequence[str], target: str, contrast: str, topics: Sequence[str]
) -> pd.DataFrame:
    """One-tailed tests that one split uses the lexicon more than another, with posts as the unit.

    `between` tests compare the target with the contrast on a topic. `code_switching` tests compare a
    demographic with itself on each later topic.
    """
    if not (topics and lexicon):
        raise FolkgraphError("name at least one topic and one term")
    counts = {}
    for written in topics:
        target, contrast, topic = splits.names(target, contrast, written)
        pair = splits.pair(target, contrast, topic)
        [(posts, _)] = pair.search(parse_lexica([lexicon]))
        ours = int(np.count_nonzero(posts < pair.first_contrast))
        counts[target, topic] = ours, pair.targets
        counts[contrast, topic] = len(posts) - ours, pair.posts - pair.targets
    rows = []
    for one, other in combinations(counts, 2):
        if one[0] == other[0] or one[1] == other[1]:
            row: dict[str, object] = {"test": "code_switching" if one[0] == other[0] else "between"}
            for prefix, split in (("", one), ("other_", other)):
                matches, posts_in_all = counts[split]
                values = *split, matches, posts_in_all, matches / posts_in_all
                row |= {prefix + name: value for name, value in zip(_COLUMNS, values, strict=True)}
            rows.append(row | {"p_value": more_often(*counts[one], *counts[other])})
    return pd.DataFrame(rows).sort_values("test", kind="stable", ignore_index=True)
