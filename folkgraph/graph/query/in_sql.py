"""The same filters in SQL, over a graph's Parquet files."""

from datetime import datetime
from pathlib import Path

from folkgraph.graph.query.filters import Translation, Where
from folkgraph.graph.query.names import Names
from folkgraph.graph.query.node_types import REACHED_BY, Link
from folkgraph.workspace.engine import literal

#: What a connection needs for these conditions.
MACROS = "CREATE TEMP MACRO toLower(text) AS lower(text)"
#: A type for scores and shares. Its sums do not depend on the order in which threads give the rows.
EXACT = "DECIMAL(18, 15)"

_SEARCHES = {
    "contains": "contains",
    "startsWith": "starts_with",
    "endsWith": "ends_with",
    "hasWords": "regexp_full_match",
}


def parquet(folder: Path, table: str) -> str:
    return f"read_parquet({literal(folder / f'{table}.parquet')})"


def sql_condition(names: Names, folder: Path, kind: str, variable: str, where: Where | None) -> str:
    """Values are spelt out, so that the condition can stand in a view."""
    return _InSql(names, folder).where(kind, variable, where or {}, negated=False)


def sql_value(value: object) -> str:
    match value:
        case list():
            return f"({', '.join(map(sql_value, value))})"
        case bool() | int():
            return str(value)
        case float():
            return f"'{value}'::DOUBLE"
        case datetime():
            return f"'{value}'::TIMESTAMP"
    return "(" + " || chr(0) || ".join(map(literal, str(value).split("\0"))) + ")"


class _InSql(Translation):
    def __init__(self, names: Names, folder: Path) -> None:
        super().__init__(names, {})
        self.folder = folder

    def linked(self, link: Link, variable: str, neighbour: str, test: str) -> str:
        if link.key:
            near, far = (link.key, "id") if link.outgoing else ("id", link.key)
            nodes = f"{parquet(self.folder, link.target)} {neighbour}"
            return f"{variable}.{near} IN (SELECT {neighbour}.{far} FROM {nodes} WHERE {test})"
        edge, node = f"{neighbour}_link", neighbour
        kind = link.target
        if kind in REACHED_BY:
            edge, node, kind = neighbour, f"{neighbour}_node", REACHED_BY[kind][1]
        near, far = link.ends
        return f"""{variable}.id IN (
            SELECT {edge}.{near} FROM {parquet(self.folder, link.relationship.name)} {edge}
            JOIN {parquet(self.folder, kind)} {node} ON {node}.id = {edge}.{far} WHERE {test})"""

    def search(self, text: str, operator: str, operand: str) -> str:
        return f"{_SEARCHES[operator]}({text}, {operand})"

    def bind(self, value: object) -> str:
        return sql_value(value)
