"""Commands that read the graph."""

import sys
import textwrap
from typing import Annotated, Any

import typer

from folkgraph.cli.common import (
    DEFAULT_WORKSPACE,
    AlwaysJsonOption,
    JsonOption,
    WorkspaceOption,
    open_project,
    print_json,
    print_table,
    say,
)
from folkgraph.cli.filters import with_claim_filters
from folkgraph.filters import Filters, where_of
from folkgraph.schema.errors import FolkgraphError

commands = typer.Typer()

_SHOWN = ("text", "sentiment", "entity", "id")
_HEADINGS = {
    "matching_voices": "voices",
    "matching_support": "posts",
    "voices": "all voices",
    "support": "all posts",
    "text": "claim",
}

QueryArgument = Annotated[str, typer.Argument(help="The query, or - to read it from standard input.")]


@commands.command()
@with_claim_filters
def claims(
    filters: Filters,
    sort: Annotated[str, typer.Option(help="The property to sort by, highest first.")] = "matching_voices",
    ascending: Annotated[bool, typer.Option("--ascending", help="Lowest first.")] = False,
    limit: Annotated[int, typer.Option("--limit", "-n", min=0, help="How many to list; 0 for all.")] = 20,
    as_json: JsonOption = False,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
) -> None:
    """List what posts claim, that of the most voices first."""
    from folkgraph.graph.query.filters import snake_case

    with open_project(workspace) as project:
        found = project.list_claims(sort, ascending, limit or None, filters)
        is_empty = not project.workspace.graph_folder() or not (found.total or where_of(filters))
    if as_json:
        print_json(found.rows)
    elif found.rows:
        columns = dict.fromkeys(["matching_voices", "matching_support", snake_case(sort), *_SHOWN])
        header = [_HEADINGS.get(name, name) for name in columns]
        print_table(header, ([row[name] for name in columns] for row in found.rows))
        say(f"{len(found.rows):,} of {found.total:,} claims, as found online: many are false or offensive.")
    else:
        say(_EMPTY if is_empty else "No claim passes these filters.")


@commands.command()
def status(as_json: JsonOption = False, workspace: WorkspaceOption = DEFAULT_WORKSPACE) -> None:
    """Show what the graph holds, where it is stored, and whether publishing is pending."""
    with open_project(workspace) as project:
        found = project.status()
        waiting = [] if as_json else project.unsearched()
    if as_json:
        print_json(found)
        return
    facts = {
        "store": found["store"],
        "graph": found["graph"] or "none",
        "publishing": "pending: run folkgraph build, or keep a server running"
        if found["pending"]
        else "up to date",
        "posts scanned": f"{found['posts_scanned']:,}",
        **{name: f"{count:,}" for name, count in found["counts"].items()},
    }
    print_table(["workspace", found["workspace"]], facts.items())
    if not found["graph"]:
        say(_EMPTY)
    elif waiting:
        say(f"Not yet searched for: {textwrap.shorten(', '.join(waiting), 200)}. Run folkgraph build.")


@commands.command()
def graphql(
    query: QueryArgument,
    variables: Annotated[str, typer.Option(help="Its variables, as a JSON object.")] = "{}",
    operation: Annotated[str | None, typer.Option(help="Which of its operations to run.")] = None,
    _as_json: AlwaysJsonOption = True,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
) -> None:
    """Run one GraphQL query or mutation, and print the response as JSON."""
    with open_project(workspace) as project:
        print_json(response := project.graphql(_text(query), _object(variables, "--variables"), operation))
    if "errors" in response:
        raise FolkgraphError(response["errors"][0]["message"])


@commands.command()
def cypher(
    query: QueryArgument,
    parameters: Annotated[str, typer.Option(help="Its parameters, as a JSON object.")] = "{}",
    _as_json: AlwaysJsonOption = True,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
) -> None:
    """Run one Cypher query that reads the graph, and print its rows as JSON."""
    with open_project(workspace) as project:
        print_json(project.cypher_rows(_text(query), _object(parameters, "--parameters")))


_EMPTY = (
    "The graph is empty: run folkgraph ingest on some posts. "
    "For a sample, run folkgraph demo, and then add -w folkgraph-demo to this command."
)


def _text(query: str) -> str:
    return sys.stdin.read() if query == "-" else query


def _object(text: str, option: str) -> dict[str, Any]:
    import orjson

    try:
        value = orjson.loads(text)
    except orjson.JSONDecodeError as error:
        raise FolkgraphError(f"{option} is not JSON: {error}") from None
    if not isinstance(value, dict):
        raise FolkgraphError(f'{option} takes a JSON object, such as {{"entity": "german"}}')
    return value
