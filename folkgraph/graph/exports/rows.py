"""The rows of each table that can be exported: one claim, statement, mention or finding each."""

from collections.abc import Callable
from dataclasses import dataclass, field

from folkgraph.graph.exports.selection import Selection
from folkgraph.schema import graph
from folkgraph.schema.tables import Type
from folkgraph.workspace.engine import literal

_OF_POST = ("source", "row_id", "platform", "community", "created", "url")
_OF_CLAIM = ("text", "support", "voices", "sentiment")
_GROUPS = "array_to_string({}.groups, '; ')"  # a cell holds no list

# Numbers that lose nothing as numbers, unlike a postcode with its leading zero or a long id.
_WHOLE = r"-?(0|[1-9]\d{0,14})"
_DECIMAL = rf"{_WHOLE}([.,]\d+)?([eE][-+]?\d+)?"


@dataclass(frozen=True)
class Table:
    sql: str
    columns: dict[str, Type]
    #: The user's own columns, which `sql` gives as they were written, with the type that each stands for.
    kept: dict[str, Type] = field(default_factory=dict)

    def typed(self) -> str:
        """The same rows, with numbers in the kept columns that hold nothing else."""
        casts = [
            f"replace({quoted(name)}, ',', '.')::{type} AS {quoted(name)}"
            for name, type in self.kept.items()
            if type != "STRING"
        ]
        return f"SELECT * REPLACE ({', '.join(casts)}) FROM ({self.sql})" if casts else self.sql


def exported_columns(kind: str) -> dict[str, Type]:
    """A node's caption only repeats its text."""
    properties = graph.TABLES[kind].properties
    return {part.name: part.type for part in properties if part.exported and part.name != "name"}


def quoted(name: str) -> str:
    """A column's name in SQL."""
    return '"' + name.replace('"', '""') + '"'


def table_of(selection: Selection) -> Table:
    return TABLES[selection.table or "claims"](selection)


def _claims(selection: Selection) -> Table:
    # Looked up first, since a join or a subquery would not keep the claims' order.
    (scanned,) = selection.db.execute("SELECT max(posts_scanned) FROM Entity").fetchall()[0]
    rate = f"1000 * support / {scanned}" if scanned else "NULL::DOUBLE"
    columns = exported_columns("Claim")
    columns |= {"groups": "STRING", "per_thousand": "DOUBLE", "graph": "STRING"}
    sql = f"""SELECT * EXCLUDE (name, first_statements) REPLACE ({_GROUPS.format("Claim")} AS groups),
        {rate} AS per_thousand, '{selection.hash}' AS graph FROM Claim"""
    if "Statement" in selection.narrowed:
        columns |= {"matching_support": "INT64", "matching_voices": "INT64"}
        sql = f"""FROM ({sql}) JOIN (
            SELECT made.target AS id, count(DISTINCT post) FILTER (matches) AS matching_support,
                   count(DISTINCT voice) FILTER (matches) AS matching_voices
            FROM (SELECT *, {selection.is_chosen("Statement", "id")} AS matches FROM Statement) said
            JOIN SUPPORTS made ON made.source = said.id GROUP BY made.target
        ) USING (id)"""
    if selection.narrowed:
        sql += f" WHERE {selection.is_chosen('Claim', 'id')} ORDER BY entity, voices DESC, id"
    return Table(sql, columns)


def _sayings(selection: Selection, kind: str, to_claim: str, to_post: str) -> Table:
    """Each statement or mention, with its claim, its post and the columns that its row had in the input."""
    own, of_claim, of_post = (exported_columns(name) for name in (kind, "Claim", "Post"))
    cells: dict[str, tuple[str, Type]] = {"id": ("said.id", "STRING"), "post": ("Post.id", "STRING")}
    cells |= {name: (f"Post.{name}", of_post[name]) for name in _OF_POST}
    cells |= {name: (f"said.{quoted(name)}", type) for name, type in own.items()}
    cells |= {"groups": (_GROUPS.format("said"), "STRING"), "claim": ("Claim.id", "STRING")}
    cells |= {f"claim_{name}": (f"Claim.{name}", of_claim[name]) for name in _OF_CLAIM}
    cells |= {"graph": (f"'{selection.hash}'", "STRING")}
    kept = {}
    for column, type in _kept_columns(selection):
        name = column
        while name.lower() in map(str.lower, cells):
            name = f"column_{name}"
        cells[name], kept[name] = (f"kept.cells[{literal(column)}]", "STRING"), type
    selected = ", ".join(f"{sql} AS {quoted(name)}" for name, (sql, _) in cells.items())
    sql = f"""SELECT {selected} FROM {kind} said
        LEFT JOIN {to_claim} made ON made.source = said.id LEFT JOIN Claim ON Claim.id = made.target
        JOIN {to_post} found ON found.source = said.id JOIN Post ON Post.id = found.target
        LEFT JOIN (
            SELECT source AS post, map(list(name), list(value)) AS cells
            FROM HAS_VALUE JOIN ColumnValue ON id = target GROUP BY source
        ) kept ON kept.post = Post.id
        WHERE {selection.is_chosen(kind, "said.id")} AND {selection.is_chosen("Claim", "Claim.id")}
        ORDER BY said.entity, Claim.voices DESC, Claim.id, said.id"""
    return Table(sql, {name: type for name, (_, type) in cells.items()}, kept)


def _findings(selection: Selection) -> Table:
    columns = exported_columns("Finding")
    columns |= {"quotations": "STRING", "graph": "STRING"}
    sql = f"""SELECT * EXCLUDE name REPLACE (array_to_string(quotations, ' | ') AS quotations),
        '{selection.hash}' AS graph FROM {"chosen_findings" if selection.where else "Finding"}
        ORDER BY voices DESC, id"""
    return Table(sql, columns)


def _kept_columns(selection: Selection) -> list[tuple[str, Type]]:
    return selection.db.execute(f"""
        SELECT name, CASE WHEN bool_and(regexp_full_match(value, '{_WHOLE}')) THEN 'INT64'
            WHEN bool_and(regexp_full_match(value, '{_DECIMAL}')
                AND number IS NOT DISTINCT FROM try_cast(replace(value, ',', '.') AS DOUBLE)) THEN 'DOUBLE'
            ELSE 'STRING' END
        FROM ColumnValue GROUP BY name ORDER BY name
    """).fetchall()


TABLES: dict[str, Callable[[Selection], Table]] = {
    "claims": _claims,
    "statements": lambda selection: _sayings(selection, "Statement", "SUPPORTS", "FOUND_IN"),
    "findings": _findings,
    "mentions": lambda selection: _sayings(selection, "Mention", "REFERS_TO", "APPEARS_IN"),
}
