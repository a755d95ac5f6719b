"""How well traits are assigned: `python -m benchmarks.trait_quality DATA [WORKSPACE]`.

The workspace is that of the real posts. The labels are model-made. The encoder learnt none of the wordings.
"""

import sys
from itertools import combinations
from pathlib import Path

import duckdb

from benchmarks.labelled import LABELS
from benchmarks.trait_examples import examples
from benchmarks.trait_labels import Label, biasasker, label_rows, read_trait_labels, triples_of
from folkgraph.analysis.intervals import wilson
from folkgraph.groups.matching import groups_of
from folkgraph.ingest.traits.assigning import Assigner
from folkgraph.ingest.traits.emergent import PREFIX
from folkgraph.ingest.traits.sayings import saying
from folkgraph.ingest.traits.subjects import said_of
from folkgraph.schema.settings.root import Settings
from folkgraph.workspace.workspace import Workspace


def assigned(claims: list[str]) -> list[Label]:
    meanings = Assigner(Settings()).of_claims(claims)
    return [{(each.trait, each.holds) for each in meaning.traits} for meaning in meanings]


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


def members(data: Path, ws: Workspace) -> None:
    """Random statements of the findings with five voices or more, each judged beside its finding's sentence.

    A labelled one that the workspace no longer has in that finding is left out.
    """
    graph = ws.graph_folder()
    findings = f"(FROM '{graph / 'Finding.parquet'}' WHERE voices >= 5)"
    print(f"findings of five voices or more: {len(duckdb.sql(f'FROM {findings}'))}")
    rows = duckdb.sql(f"""
        SELECT label.id, is_right, f.trait FROM read_csv('{LABELS / "traits_members.tsv"}') label
        JOIN '{graph / "Statement.parquet"}' s ON (s.triple, s.post) = (label.id, label.source)
        JOIN '{graph / "testimony.parquet"}' t ON t.saying = s.id AND role = 'for'
        JOIN {findings} f ON f.id = t.finding AND f.trait || if(f.holds, '+', '-') = label.side
    """).fetchall()
    triples, groups = triples_of(ws), groups_of(ws.settings)
    learnt = {each.text for kind in examples(read_trait_labels("traits_fit.tsv", data, ws)) for each in kind}
    is_new = {id: saying(said_of(triples[id], groups).text).text not in learnt for id, *_ in rows}
    _print("  members that say what their finding says", [right for _, right, _ in rows])
    _print(
        "  of those, sayings that the encoder has not learnt", [right for id, right, _ in rows if is_new[id]]
    )
    if emergent := [right for _, right, trait in rows if trait.startswith(PREFIX)]:
        _print("  of those, in emergent traits", emergent)


def _print(name: str, hits: list[bool], independent: bool = True) -> None:
    interval = " ({:.2f} to {:.2f})".format(*wilson(sum(hits), len(hits))) if independent else ""
    print(f"{name}: {sum(hits):,} of {len(hits):,}, {sum(hits) / len(hits):.2f}{interval}")


if __name__ == "__main__":
    wordings(Path(sys.argv[1]))
    if sys.argv[2:]:
        members(Path(sys.argv[1]), Workspace(sys.argv[2]))
