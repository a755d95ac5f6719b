"""How well traits are assigned: `python -m benchmarks.trait_quality DATA [WORKSPACE]`.

The workspace is that of the real posts. The labels are model-made, and the head was fitted on none of them.
"""

import sys
from itertools import combinations
from pathlib import Path

from benchmarks.trait_labels import Label, biasasker, label_rows, triples_of
from folkgraph.analysis.intervals import wilson
from folkgraph.ingest.traits.assigning import Assigner
from folkgraph.ingest.traits.catalogue import catalogue
from folkgraph.schema.records import Triple
from folkgraph.schema.settings.root import Settings
from folkgraph.workspace.workspace import Workspace


def assigned(claims: list[Triple] | list[str]) -> list[Label]:
    found = Assigner(Settings(), catalogue()).assign(claims)
    return [{(each.trait, each.holds) for each in expressions} for expressions in found]


def wordings(data: Path) -> None:
    """Two wordings belong together if they share a side of a trait."""
    sentences, rows = biasasker(data), label_rows("traits_wordings.tsv")
    items = list(
        zip((label for *_, label in rows), assigned([sentences[int(id)] for _, id, _ in rows]), strict=True)
    )
    pairs = [(bool(a & b), bool(x & y)) for (a, x), (b, y) in combinations(items, 2)]
    print(f"{len(items)} wordings; precision by chance {sum(right for right, _ in pairs) / len(pairs):.3f}")
    _print("  given their own trait and side", [bool(label & found) for label, found in items])
    _print("  pairs, precision", [right for right, joined in pairs if joined], independent=False)
    _print("  pairs, recall", [joined for right, joined in pairs if right], independent=False)


def members(ws: Workspace) -> None:
    """Random members of the findings with five voices or more, each judged beside its finding's sentence."""
    triples = triples_of(ws)
    rows = [(triples[id], label) for _, id, label in label_rows("traits_members.tsv") if id in triples]
    found = assigned([triple for triple, _ in rows])
    judged = [side in label for (_, label), sides in zip(rows, found, strict=True) for side in sides]
    _print(f"{len(rows)} real claims: assignments that say what their finding says", judged)


def _print(name: str, hits: list[bool], independent: bool = True) -> None:
    interval = " ({:.2f} to {:.2f})".format(*wilson(sum(hits), len(hits))) if independent else ""
    print(f"{name}: {sum(hits):,} of {len(hits):,}, {sum(hits) / len(hits):.2f}{interval}")


if __name__ == "__main__":
    wordings(Path(sys.argv[1]))
    if sys.argv[2:]:
        members(Workspace(sys.argv[2]))
