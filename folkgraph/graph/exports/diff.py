"""What changed between two exports: claims gained, lost and changed."""

import math
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

from folkgraph.graph.exports.rdf_import import read_graph
from folkgraph.graph.exports.rows import exported_columns
from folkgraph.graph.exports.spreadsheets import original_text
from folkgraph.schema.errors import FolkgraphError
from folkgraph.schema.graph import MEASURES
from folkgraph.schema.tables import Type

Claim = dict[str, Any]

COMPARED = exported_columns("Claim")
_SINCE_VOICES = ("voices", "scope", "groups", *MEASURES)

_ID = re.compile("[0-9a-f]{16}")  # a spreadsheet may take one for a number
_CELLS: dict[Type, Callable[[str], Any]] = {
    "STRING": str,
    "STRING[]": re.compile(r"[\w-]+").findall,
    "INT64": lambda cell: int(cell.removesuffix(".0")),
    "DOUBLE": lambda cell: float(cell.replace(",", ".")),
    "BOOLEAN": lambda cell: bool(["false", "true"].index(cell.lower())),
    "TIMESTAMP": datetime.fromisoformat,
}


@dataclass(frozen=True)
class Version:
    graph: str | None  # its content hash; a table without rows has none
    claims: dict[str, Claim]


@dataclass(frozen=True)
class Difference:
    """Each list has the best supported claims first. A changed one has `changes`: {field: {old, new}}."""

    old: str | None
    new: str | None
    gained: list[Claim]
    lost: list[Claim]
    changed: list[Claim]
    unchanged: int


def compare(old: Version, new: Version) -> Difference:
    """Claims are matched by id, which stands for their entity, words and polarity."""
    shared = old.claims.keys() & new.claims.keys()
    changed: list[Claim] = [
        _summary(new.claims[id]) | {"changes": changes}
        for id in shared
        if (changes := _changes(old.claims[id], new.claims[id]))
    ]
    gained = [_summary(claim) for id, claim in new.claims.items() if id not in shared]
    lost = [_summary(claim) for id, claim in old.claims.items() if id not in shared]
    for claims in (gained, lost, changed):
        claims.sort(key=lambda claim: (-(claim["support"] or 0), claim["id"]))
    return Difference(old.graph, new.graph, gained, lost, changed, len(shared) - len(changed))


def from_rdf(path: Path) -> Version:
    graph = read_graph(path)
    described = graph.nodes["Claim"].values()
    # An export of an earlier version lacks some properties altogether, which is no change.
    names = [
        name
        for name in COMPARED
        if name not in _SINCE_VOICES or any("voices" in claim for claim in described)
    ]
    claims = ({name: _even(claim.get(name)) for name in names} for claim in described)
    return Version(graph.hash, {claim["id"]: claim for claim in claims})


def from_table(path: Path, rows: Iterable[tuple[int, Mapping[str, str]]]) -> Version:
    """From a table's rows, each with its number. Columns that somebody has deleted are not compared."""
    if path.suffix.lower() in (".graphml", ".gexf"):
        raise FolkgraphError(f"{path}: only RDF and tables of claims can be compared")
    graph = None
    claims: dict[str, Claim] = {}
    guarded = path.suffix.lower() != ".parquet"
    for number, cells in rows:
        if not cells["text"]:  # a total or a note that somebody added
            continue
        graph = graph or cells.get("graph") or None
        claim = {}
        for name in filter(cells.__contains__, COMPARED):
            cell = original_text(cells[name]) if guarded else cells[name]
            try:
                claim[name] = _even(_CELLS[COMPARED[name]](cell)) if cell else None
            except ValueError:
                raise FolkgraphError(f"{path}: row {number}: {cell[:50]!r} is no exported {name}") from None
        if not _ID.fullmatch(cells["id"]) or claims.setdefault(cells["id"], claim) != claim:
            raise FolkgraphError(
                f"{path}: row {number}: its id is not a claim's, or another row has it too. "
                "A spreadsheet may have turned it into a number"
            )
    return Version(graph, claims)


def _even(value: Any) -> Any:
    """A table cannot tell empty text from none, nor keep line breaks; RDF keeps no order in a list."""
    if isinstance(value, list):
        return sorted(value)
    return " ".join(value.split()) or None if isinstance(value, str) else value


def _changes(old: Claim, new: Claim) -> dict[str, dict[str, Any]]:
    if old == new:
        return {}
    return {
        name: {"old": old[name], "new": new[name]}
        for name in old
        if name in new and not _same(old[name], new[name])
    }


def _same(old: Any, new: Any) -> bool:
    if isinstance(old, float) and isinstance(new, float):
        return math.isclose(old, new, abs_tol=1e-6)  # a spreadsheet keeps fewer digits
    return bool(old == new)


def _summary(claim: Claim) -> Claim:
    return {name: claim.get(name) for name in ("id", "entity", "text", "support")}
