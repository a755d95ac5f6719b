"""The commands that list and choose the groups that claims are collected about."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, Any

import typer

from folkgraph.cli.common import (
    DEFAULT_WORKSPACE,
    JsonOption,
    WorkspaceOption,
    open_workspace,
    print_json,
    print_table,
    say,
    show_progress,
)
from folkgraph.schema.errors import FolkgraphError

if TYPE_CHECKING:
    from folkgraph.schema.entities import Entity

commands = typer.Typer()
group = typer.Typer()
commands.add_typer(group, name="entities")

Names = Annotated[list[str], typer.Argument(help="Groups (korean), or whole kinds (religion).")]
_COUNTS = ("claim_count", "support", "negative_count", "neutral_count", "positive_count")
_SHORT_LIST = 30  # groups; a longer one leaves out those without claims
_OWN = "A group of your own (each may be repeated)"


def _words(name: str, help: str) -> Any:
    return typer.Option(name, help=help, rich_help_panel=_OWN)


@group.callback(invoke_without_command=True)
def entities(
    context: typer.Context, as_json: JsonOption = False, workspace: WorkspaceOption = DEFAULT_WORKSPACE
) -> None:
    """List the groups, with the number and sentiment of their claims; or add and remove groups."""
    if context.invoked_subcommand:
        return
    from folkgraph.graph.query.reader import open_graph
    from folkgraph.groups.catalogue import resolve_entities

    ws = open_workspace(workspace)
    with open_graph(ws) as graph:
        found = graph.nodes("Entity", graph.ids("Entity"))
        rows = {row["id"]: {name: row[name] for name in ("id", "name", "kind", *_COUNTS)} for row in found}
    waiting = [entity for entity in resolve_entities(ws.settings.entities) if entity.id not in rows]
    rows |= {entity.id: _described(entity) | dict.fromkeys(_COUNTS, 0) for entity in waiting}
    listed = sorted(rows.values(), key=lambda row: (-row["claim_count"], row["id"]))
    if as_json:
        print_json(listed)
        return
    header = ["id", "kind", "claims", "support", "negative", "neutral", "positive"]
    shown = [row for row in listed if row["claim_count"] or len(listed) <= _SHORT_LIST]
    print_table(header, ([row[name] for name in ("id", "kind", *_COUNTS)] for row in shown))
    if len(shown) < len(listed):
        say(f"Groups without claims: {len(listed) - len(shown)}. --json lists them too.")
    if waiting and found:
        say(f"Not yet searched for: {_listed(waiting)}. Run folkgraph build.")


@group.command()
def add(
    names: Names,
    members: Annotated[list[str] | None, _words("--member", "A plural noun: Bavarians.")] = None,
    singulars: Annotated[list[str] | None, _words("--singular", "A noun for one: Bavarian.")] = None,
    adjectives: Annotated[list[str] | None, _words("--adjective", "As in Bavarian food.")] = None,
    modifiers: Annotated[
        list[str] | None, _words("--modifier", "An everyday word that counts only before people: alpine.")
    ] = None,
    places: Annotated[list[str] | None, _words("--name", "Of the place or faith: Bavaria.")] = None,
    subreddits: Annotated[list[str] | None, _words("--subreddit", "Where mine reddit searches.")] = None,
    kind: Annotated[str | None, _words("--kind", "Such as nationality or occupation.")] = None,
    as_json: JsonOption = False,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
) -> None:
    """Add groups of the catalogue, a whole kind, or a group of your own. Then run build."""
    from folkgraph.groups.editing import add_entities, define_entity
    from folkgraph.schema.settings.entities import GroupSettings

    given = dict(members=members, singulars=singulars, adjectives=adjectives, modifiers=modifiers)  # noqa: C408
    more = {"names": places, "subreddits": subreddits, "kind": kind}
    own = {field: value for field, value in (given | more).items() if value}
    if own and len(names) > 1:
        raise FolkgraphError("a group of your own has one name; put quotes around one of several words")
    ws = open_workspace(workspace)
    added = (
        [define_entity(ws, names[0], GroupSettings.model_validate(own))] if own else add_entities(ws, names)
    )
    _report("Added", added, as_json)


@group.command()
def remove(names: Names, as_json: JsonOption = False, workspace: WorkspaceOption = DEFAULT_WORKSPACE) -> None:
    """Stop collecting claims about groups or a whole kind. Then run build."""
    from folkgraph.groups.editing import remove_entities

    _report("Removed", remove_entities(open_workspace(workspace), names), as_json)


@group.command()
def catalogue(
    names: Annotated[list[str] | None, typer.Argument(help="Only these groups or kinds.")] = None,
    as_json: JsonOption = False,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
) -> None:
    """List the groups that folkgraph knows by name, with their words."""
    from folkgraph.groups.catalogue import expand, known_entities

    known = known_entities(open_workspace(workspace).settings.entities)
    listed = [known[id] for name in names or known for id in expand(name, known)]
    if as_json:
        print_json([entity.model_dump() for entity in listed])
    else:
        print_table(
            ["id", "kind", "words"], ((each.id, each.kind, ", ".join(each.aliases)) for each in listed)
        )


@group.command()
def suggest(
    limit: Annotated[int, typer.Option("--limit", "-n", min=1, help="How many to list.")] = 20,
    as_json: JsonOption = False,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
) -> None:
    """List the groups that your posts often generalise about, and that are not yet entities."""
    from folkgraph.ingest.suggest import suggest as suggestions

    with show_progress() as progress:
        found, gone = suggestions(open_workspace(workspace), progress)
    for path in gone:
        say(f"warning: {path} has gone or changed, so it was not searched")
    if as_json:
        print_json([vars(suggestion) for suggestion in found[:limit]])
    elif found:
        print_table(
            ["subject", "posts", "kind", "to add it"], (list(vars(one).values()) for one in found[:limit])
        )
    else:
        say("The posts ingested so far generalise about no other group.")


def _described(entity: "Entity") -> dict[str, Any]:
    return {"id": entity.id, "name": entity.name, "kind": entity.kind}


def _listed(entities: Sequence["Entity"]) -> str:
    more = f" and {len(entities) - 8} more" if len(entities) > 8 else ""
    return ", ".join(entity.id for entity in entities[:8]) + more


def _report(verb: str, changed: Sequence["Entity"], as_json: bool) -> None:
    if as_json:
        print_json([_described(entity) for entity in changed])
    say(
        f"{verb} {_listed(changed)}. Run folkgraph build to update the graph."
        if changed
        else "Nothing to change."
    )
