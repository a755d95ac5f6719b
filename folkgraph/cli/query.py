"""Commands that read the graph."""

import sys
import textwrap
from contextlib import closing
from typing import Annotated, Any

import typer

from folkgraph.cli.common import (
    DEFAULT_WORKSPACE,
    AlwaysJsonOption,
    JsonOption,
    WorkspaceOption,
    open_workspace,
    print_json,
    print_table,
    say,
)
from folkgraph.cli.filters import Where, with_claim_filters
from folkgraph.schema.errors import FolkgraphError, unknown

commands = typer.Typer()

QueryArgument = Annotated[str, typer.Argument(help="The query, or - to read it from standard input.")]


@commands.command()
@with_claim_filters
def claims(
    where: Where,
    sort: Annotated[str, typer.Option(help="The property to sort by, highest first.")] = "support",
    ascending: Annotated[bool, typer.Option("--ascending", help="Lowest first.")] = False,
    limit: Annotated[int, typer.Option("--limit", "-n", min=0, help="How many to list; 0 for all.")] = 20,
    as_json: JsonOption = False,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
) -> None:
    """List what posts claim, best supported first."""
    from folkgraph.graph.query.filters import snake_case
    from folkgraph.graph.query.listings import Listing
    from folkgraph.graph.query.node_types import PROPERTIES
    from folkgraph.graph.query.ordering import order_of
    from folkgraph.graph.query.reader import open_graph

    properties = [name for name in PROPERTIES["Claim"] if name != "name"]
    if snake_case(sort) not in properties:
        raise unknown("property", sort, properties)
    order = order_of("Claim", [{sort: "ASC" if ascending else "DESC"}])
    ws = open_workspace(workspace)
    with open_graph(ws) as graph:
        total = graph.count("Claim", where)
        rows = graph.find(Listing("Claim", where, order, min(limit or total, total), None, properties))
    if as_json:
        print_json([{name: row[name] for name in properties} for row in rows])
    elif rows:
        columns = list(dict.fromkeys(["support", snake_case(sort), "text", "sentiment", "entity", "id"]))
        header = [{"support": "posts", "text": "claim"}.get(name, name) for name in columns]
        print_table(header, ([row[name] for name in columns] for row in rows))
        say(f"{len(rows):,} of {total:,} claims, as found online: many are false or offensive.")
    else:
        say("No claim passes these filters." if where and ws.graph_folder() else _EMPTY)


@commands.command()
def status(as_json: JsonOption = False, workspace: WorkspaceOption = DEFAULT_WORKSPACE) -> None:
    """Show what the graph holds, where it is stored, and whether publishing is pending."""
    from folkgraph.graph.query.reader import open_graph
    from folkgraph.graph.summaries import status
    from folkgraph.groups.catalogue import resolve_entities

    ws = open_workspace(workspace)
    with open_graph(ws) as graph:
        found, searched = status.status(ws, graph), graph.ids("Entity")
    if as_json:
        print_json({"workspace": str(ws.root), **found})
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
    print_table(["workspace", str(ws.root)], facts.items())
    if not found["graph"]:
        say(_EMPTY)
    elif waiting := [each.id for each in resolve_entities(ws.settings.entities) if each.id not in searched]:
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
    from folkgraph.api.graphql.execution import IsMutationError, Request, execute
    from folkgraph.api.service import Service
    from folkgraph.graph.build.publish import publish

    ws = open_workspace(workspace)
    request = Request(_text(query), _object(variables, "--variables"), operation)
    with closing(Service(ws)) as service:
        try:
            print_json(response := execute(service, request, owner=True, may_write=False))
        except IsMutationError:
            print_json(response := execute(service, request, owner=True, may_write=True))
            publish(ws)  # there may be no server to do it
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
    from folkgraph.graph.stores.select import open_store

    with closing(open_store(open_workspace(workspace))) as store:
        print_json(store.cypher(_text(query), _object(parameters, "--parameters")))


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
