"""Write the reference pages that derive from the code: commands, settings and the graph model."""

import json
import typing
from collections.abc import Iterator
from enum import Enum
from pathlib import Path
from typing import Any

import typer
from pydantic_core import to_jsonable_python

from folkgraph.cli.app import app
from folkgraph.schema.graph import NODES, RELATIONSHIPS
from folkgraph.schema.settings.root import Settings
from folkgraph.schema.settings.section import Section
from folkgraph.schema.tables import Property

DOCS = Path(__file__).parents[1] / "docs"
NOTICE = "<!-- Written by scripts/write_references.py from the code. -->"
EVERYWHERE = {"workspace", "help"}


def row(*cells: object) -> str:
    return "| " + " | ".join(" ".join(str(cell).split()).replace("|", "\\|") for cell in cells) + " |"


def table(header: list[str], rows: list[str]) -> list[str]:
    return [row(*header), "|" + "---|" * len(header), *rows, ""] if rows else []


def commands() -> Iterator[str]:
    yield "# Commands\n"
    yield (
        "Every command takes `--workspace DIR` (or `FOLKGRAPH_WORKSPACE`; by default `./folkgraph-data`, "
        "made on first use). `--json` prints JSON on standard output. Progress and messages go to standard "
        "error, and a failure exits non-zero with one line.\n"
    )
    filters = _command_filters()
    yield from _commands(typer.main.get_command(app), "", {each.name for each in filters})
    yield "## Claim filters\n"
    yield from table(["Option", "Meaning"], [_parameter(each) for each in filters])


def _command_filters() -> list[Any]:
    """The options that `claims` and `export` share are the claim filters."""
    known: Any = typer.main.get_command(app)
    shared = {each.name for each in known.commands["export"].params} - EVERYWHERE - {"as_json"}
    return [each for each in known.commands["claims"].params if each.name in shared]


def _commands(command: Any, path: str, filters: set[str]) -> Iterator[str]:
    children = getattr(command, "commands", {})
    if path and (not children or command.invoke_without_command):
        parameters = [each for each in command.params if each.name not in EVERYWHERE]
        filtered = filters <= {each.name for each in parameters}
        own = [
            each
            for each in parameters
            if not (filtered and each.name in filters) and "--json" not in each.opts
        ]
        yield f"## {path.strip()}\n"
        yield (
            " ".join(command.help.split())
            + (" It takes the [claim filters](#claim-filters)." * filtered)
            + "\n"
        )
        yield from table(["Option", "Meaning"], [_parameter(each) for each in own])
    for name, child in children.items():
        yield from _commands(child, f"{path} {name}", filters)


def _parameter(parameter: Any) -> str:
    is_option = parameter.param_type_name == "option"
    name = ", ".join([*parameter.opts, *parameter.secondary_opts]) if is_option else parameter.name.upper()
    default = getattr(parameter.default, "value", parameter.default)
    choices = type(parameter.default) if isinstance(parameter.default, Enum) else ()
    meaning = [parameter.help or "", f"One of {', '.join(map(str, choices))}." if choices else ""]
    if default and not isinstance(default, bool):
        meaning.append(f"Default `{default}`.")
    return row(f"`{name}`", " ".join(meaning))


def settings() -> Iterator[str]:
    yield "# Settings\n"
    yield "All are optional, in the workspace's `folkgraph.toml`. After a change, run `folkgraph build`.\n"
    yield from _section(Settings, "")


def _section(section: type[Section], path: str) -> Iterator[str]:
    rows, nested = [], []
    for name, field in section.model_fields.items():
        kinds = (field.annotation, *typing.get_args(field.annotation))
        if inner := next(
            (kind for kind in kinds if isinstance(kind, type) and issubclass(kind, Section)), None
        ):
            nested.append((inner, f"{path}.{name}" + ("" if inner is field.annotation else ".NAME")))
        elif not field.description:
            raise ValueError(f"the setting {path}.{name} has no docstring")
        else:
            default = (
                None
                if field.is_required()
                else to_jsonable_python(field.get_default(call_default_factory=True))
            )
            rows.append(
                row(f"`{name}`", "" if default is None else f"`{json.dumps(default)}`", field.description)
            )
    if path:
        yield f"## [{path.lstrip('.')}]\n\n{' '.join(str(section.__doc__).split())}\n"
    yield from table(["Setting", "Default", "Meaning"], rows)
    for inner, name in nested:
        yield from _section(inner, name)


def graph() -> Iterator[str]:
    yield "# The graph\n"
    yield (
        "Both stores hold the same nodes and relationships. Times are in UTC. A triple's id is a hash of its "
        "entity, its words and its polarity; a claim has the id of the triple that represents it, and the id "
        "of any other member resolves to it in GraphQL. [Associations](associations.md) explains the scores "
        "of terms.\n"
    )
    for node in NODES:
        yield f"## {node.name}\n\n{node.help}\n"
        yield from _properties(node.properties)
    yield "## Relationships\n"
    rows = [row(f"`(:{each.source})-[:{each.type}]->(:{each.target})`", each.help) for each in RELATIONSHIPS]
    yield from table(["Relationship", "Meaning"], rows)
    for relationship in RELATIONSHIPS:
        if relationship.properties and not relationship.shares:
            yield f"Properties of `{relationship.name}`:\n"
            yield from _properties(relationship.properties)


def _properties(properties: tuple[Property, ...]) -> list[str]:
    return table(
        ["Property", "Type", "Meaning"], [row(f"`{p.name}`", p.type.lower(), p.help) for p in properties]
    )


def pages() -> dict[Path, str]:
    return {
        DOCS / f"{page.__name__}.md": "\n".join([NOTICE, *page()]) for page in (commands, settings, graph)
    }


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text, encoding="utf-8")
