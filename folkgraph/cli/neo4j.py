"""`folkgraph neo4j`: a private Neo4j server for people without Docker."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from folkgraph.cli.common import (
    DEFAULT_WORKSPACE,
    JsonOption,
    WorkspaceOption,
    open_workspace,
    print_json,
    say,
    show_progress,
)

if TYPE_CHECKING:
    from folkgraph.workspace.workspace import Workspace

commands = typer.Typer()
group = typer.Typer(
    help="Run a private Neo4j server, with Browser, for this workspace.", no_args_is_help=True
)
commands.add_typer(group, name="neo4j")


@group.command()
def start(
    bolt_port: Annotated[
        int | None, typer.Option(min=0, max=65535, help="For drivers. By default 7687, or any free port.")
    ] = None,
    http_port: Annotated[
        int | None, typer.Option(min=0, max=65535, help="For Browser. By default 7474, or any free port.")
    ] = None,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    as_json: JsonOption = False,
) -> None:
    """Start the server, publish the graph to it, and use it for every command until `stop`."""
    from folkgraph.graph.stores.neo4j import launch

    ws = open_workspace(workspace)
    with show_progress() as progress:
        launch.start(ws, bolt_port, http_port, progress)
    _report(ws, as_json)


@group.command()
def stop(workspace: WorkspaceOption = DEFAULT_WORKSPACE, as_json: JsonOption = False) -> None:
    """Stop the server and go back to the embedded store. What you added in Neo4j is kept."""
    from folkgraph.graph.stores.neo4j.launch import shut_down

    ws = open_workspace(workspace)
    if shut_down(ws):
        say("Stopped Neo4j.")
    _report(ws, as_json)


@group.command()
def status(workspace: WorkspaceOption = DEFAULT_WORKSPACE, as_json: JsonOption = False) -> None:
    """Say whether the server runs, and how to connect to it."""
    _report(open_workspace(workspace), as_json)


def _report(ws: "Workspace", as_json: bool) -> None:
    from folkgraph.graph.stores.neo4j.private import USER, PrivateServer

    server = PrivateServer(ws)
    process, in_use = server.running(), server.in_use_since() is not None
    details: dict[str, str | int | Path] = {}
    if process:
        details = {
            "browser": process.browser,
            "uri": process.uri,
            "user": USER,
            "password_file": server.password_file,
            "style_sheet": server.style_sheet,
            "pid": process.pid,
        }
    if as_json:
        print_json({"running": process is not None, "in_use": in_use, **details})
        return
    print(
        {
            (True, True): "Neo4j is running, and this workspace uses it.",
            (True, False): "Neo4j is running, but not in use: run `folkgraph neo4j start` to publish to it.",
            (False, True): f"Neo4j has died (see {server.log}): run `folkgraph neo4j start` or `stop`.",
            (False, False): "The private Neo4j is not running.",
        }[process is not None, in_use]
    )
    for name, value in details.items():
        print(f"  {name.replace('_', ' '):<15}{value}")
