"""Fitting `posts.sql` to one file's fields."""

import re
from dataclasses import asdict
from pathlib import Path

import duckdb

from folkgraph.ingest.sources.choice import ColumnChoice
from folkgraph.ingest.sources.columns import Layout
from folkgraph.ingest.sources.formats import Field
from folkgraph.ingest.sources.records import Records, plain_name
from folkgraph.ingest.sources.survey import Survey
from folkgraph.workspace.engine import literal

#: Reddit allows 40,000 and X 25,000.
MAX_TEXT_CHARACTERS = 100_000

_POSTS = (Path(__file__).parent / "posts.sql").read_text(encoding="utf-8")
_DUMP_POSTS = re.sub(r"(?s)/\*<\*/.*?/\*>\*/", "", _POSTS)
_MACROS = (Path(__file__).parent / "macros.sql").read_text(encoding="utf-8")


def define_macros(db: duckdb.DuckDBPyConnection) -> None:
    db.execute(_MACROS)


def fields_query(records: Records, layout: Layout) -> str:
    """Selects a column for each role from the table `slab`."""
    cells = {name: f"f{place}" for place, name in enumerate(layout.fields)}
    if records.pointers is None:
        filled = " OR ".join(f"regexp_matches({cell}, '[^ ]')" for cell in cells.values())
        header = " AND ".join(f"{cell} = {literal(name)}" for name, cell in cells.items())
        tidied = ", ".join(f"tidy({cell}) AS {cell}" for cell in cells.values())
        rows = f"SELECT number, problem, true AS is_parsed, {tidied} FROM slab"
        rows += f" WHERE problem IS NOT NULL OR ({filled})"
        if records.unit == "row":  # files joined end to end repeat their header
            rows += f" AND ({header}) IS NOT true"
    else:
        pointers = (records.pointers.get(name, "/" + name.replace(".", "/")) for name in layout.fields)
        parsed = f"try(json_extract_string(f0, [{', '.join(map(literal, pointers))}]))"
        listed = ", ".join(f"cells[{place}] AS {cell}" for place, cell in enumerate(cells.values(), 1))
        rows = f"SELECT number, problem, cells IS NOT NULL AS is_parsed, {listed}"
        rows += f" FROM (SELECT number, problem, {parsed} AS cells FROM slab)"
    columns = ", ".join(
        f"coalesce({', '.join(_value(field, cells) for field in fields) or 'NULL::VARCHAR'}) AS {role}"
        for role, fields in layout.roles.items()
    )
    kept = ", ".join(f"({literal(name)}, {cells[field]})" for name, field in layout.kept.items())
    pairs = f"[{kept}]::STRUCT(key VARCHAR, value VARCHAR)[]"
    fields = f"SELECT number, problem, is_parsed, {columns}, {pairs} AS kept FROM ({rows})"
    if records.titles:
        return f"SELECT f.* REPLACE (t.title AS title) FROM ({fields}) f LEFT JOIN titles t USING (id)"
    return fields


def posts_query(
    records: Records,
    layout: Layout,
    survey: Survey,
    choice: ColumnChoice,
    *,
    machine_times: bool,
    identify: bool,
) -> str:
    format, is_json = layout.format, records.pointers is not None
    link = (
        literal(format.link or "").replace("{id}", "' || own_id || '").replace("{thread}", "' || thread || '")
    )
    is_dump = is_json and format.platform == "reddit"
    return (_DUMP_POSTS if is_dump else _POSTS).format(
        **asdict(survey),
        fields=fields_query(records, layout),
        identify=identify,
        is_json=is_json,
        is_reddit=format.platform == "reddit",
        is_dump=is_dump,
        is_x=format.platform == "x",
        is_declared=not format.in_tables,
        has_selftext="selftext" in map(plain_name, records.names),
        has_other_records="is_post" in format.roles and bool(layout.roles["is_post"]),
        platform=_optional(format.platform),
        platform_name=_optional(choice.platform_name),
        community_name=_optional((choice.community_name or "").strip().removeprefix("r/")),
        link=link if format.link and format.platform != "x" else "NULL",
        machine_time="counted_time(epoch), spelt_time(time)" if machine_times else "NULL",
        max_text=MAX_TEXT_CHARACTERS,
    )


def _value(field: Field, cells: dict[str, str]) -> str:
    cell = f"nullif({cells[field.name]}, '')"
    if not field.test:
        return cell
    fits = f"regexp_full_match({cell}, {literal(field.pattern)})"
    return f"CASE WHEN {'NOT ' * (field.test == '!=')}{fits} THEN {cell} END"


def _optional(text: str | None) -> str:
    return literal(text) if text else "NULL::VARCHAR"
