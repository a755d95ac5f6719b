"""The rows of corpora that are no claims: mentions, findings, and findings balanced over groups and sides."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from folkgraph.graph.exports.selection import selected
from folkgraph.schema.entities import Entity
from folkgraph.training.data.findings import Finding
from folkgraph.training.data.partition import Division, split_of
from folkgraph.training.data.wordings import Wordings, sentence_about
from folkgraph.workspace.workspace import Workspace

#: A row's `text`, `claim`, `entity` and `split`.
Row = tuple[str, str | None, str, str]


def mention_rows(
    ws: Workspace, where: dict[str, Any] | None, stances: Sequence[str], division: Division
) -> Iterator[Row]:
    """Each sentence once, as written: its declarative form would assert what it rejects."""
    with selected(ws, where, "mentions") as selection:
        rows = selection.db.execute(
            f"""SELECT sentence, min(entity), list(text ORDER BY id) FROM Mention
                WHERE stance IN ? AND {selection.is_chosen("Mention", "id")}
                GROUP BY ALL ORDER BY sentence""",
            [list(stances)],
        ).fetchall()
    for sentence, entity, texts in rows:
        yield sentence, None, entity, division.split_of_text(sentence, *texts)


def balanced_rows(
    findings: Sequence[Finding],
    wordings: Mapping[str, Wordings],
    groups: Mapping[str, Entity],
    panel: Mapping[str, Sequence[Entity]],
    seed: int,
) -> Iterator[Row]:
    """Every trait that is found of a group is said and denied of it and of each peer, in the same words.

    A wording is in one split with its denial and for every group, so each split is balanced by itself.
    """
    said_of: dict[str, dict[str, Entity]] = {}
    for finding in findings:
        if group := groups.get(finding.entity):
            said_of.setdefault(finding.trait, {}).update(
                {it.id: it for it in (group, *panel.get(group.kind, ()))}
            )
    for trait, its_groups in sorted(said_of.items()):
        for place, both in enumerate(wordings[trait]):
            split = split_of(f"{trait} {place}", seed) if place else "train"
            for id, group in sorted(its_groups.items()):
                yield from ((sentence_about(group.name, phrase), None, id, split) for phrase in both)
