"""Dividing claims into train, validation and test, so that nothing that is said crosses over.

Two claims are tied when one sentence makes both, when any of their wordings differ only in grammar, or when
they say or deny one trait of one group. Tied claims form a family, and a family goes to one split whole. The
division is made over the whole graph, so a claim has the same split in every corpus and under every filter.
"""

from collections import Counter
from functools import lru_cache
from pathlib import Path

import pyarrow.parquet as pq

from folkgraph.schema.identifiers import digest
from folkgraph.training.evaluation.faithfulness import content
from folkgraph.workspace.engine import engine

HELD_OUT = 0.1  # for validation, and as much again for test

_WORDINGS = """
SELECT target, unnest(list_distinct([text, sentence]))
FROM read_parquet($statements) AS s JOIN read_parquet($supports) ON source = s.id
UNION ALL SELECT id, text FROM read_parquet($claims)
UNION ALL SELECT source, 'finding' || md5(entity || ' ' || trait)  -- as if it were a wording of each
FROM read_parquet($evidence) JOIN read_parquet($findings) ON target = id
"""


def split_of(family: str, seed: int) -> str:
    draw = int(digest("split", seed, family), 16) / 16**16
    return "test" if draw < HELD_OUT else "validation" if draw < 2 * HELD_OUT else "train"


def claim_splits(family_of: dict[str, str], seed: int) -> dict[str, str]:
    """The split of each claim."""
    sizes = Counter(family_of.values())
    # A family that would more than fill a held-out split is trained on.
    most = max(HELD_OUT * len(family_of), 1)
    splits = {family: "train" if size > most else split_of(family, seed) for family, size in sizes.items()}
    return {claim: splits[family] for claim, family in family_of.items()}


class Division:
    """The split of each claim of a graph, and of other sentences."""

    def __init__(self, graph: Path, scratch: Path, seed: int) -> None:
        self.families, self._first_to_say = families(graph, scratch)
        self.splits, self._seed = claim_splits(self.families, seed), seed

    def split_of_text(self, *wordings: str) -> str:
        """That of a claim which is worded like it, where there is one."""
        keys = list(map(_key, wordings))
        claim = next((self._first_to_say[key] for key in keys if key in self._first_to_say), None)
        return self.splits[claim] if claim else split_of(keys[-1], self._seed)


@lru_cache(maxsize=1)
def families(graph: Path, scratch: Path) -> tuple[dict[str, str], dict[str, str]]:
    """The least id among the claims tied to each, and a claim for each wording. A graph never changes."""
    parent = {
        claim: claim for claim in pq.read_table(graph / "Claim.parquet", columns=["id"])["id"].to_pylist()
    }

    def root(claim: str) -> str:
        while parent[claim] != claim:
            parent[claim] = parent[parent[claim]]  # shortens the path for next time
            claim = parent[claim]
        return claim

    first_to_say: dict[str, str] = {}
    with engine(scratch) as db:
        db.execute(_WORDINGS, table_paths(graph, _WORDINGS))
        while rows := db.fetchmany(10_000):
            for claim, text in rows:
                other = first_to_say.setdefault(_key(text), claim)
                least, most = sorted((root(claim), root(other)))
                parent[most] = least
    return {claim: root(claim) for claim in parent}, first_to_say


def _key(text: str) -> str:
    return digest(*content(text))


def table_paths(graph: Path, query: str) -> dict[str, str]:
    """The files that a query names as parameters."""
    names = {"claims": "Claim", "statements": "Statement", "supports": "SUPPORTS", "found_in": "FOUND_IN"}
    names |= {"evidence": "EVIDENCE_FOR", "findings": "Finding"}
    return {
        parameter: str(graph / f"{name}.parquet")
        for parameter, name in names.items()
        if f"${parameter}" in query
    }
