"""The `serve` command."""

from typing import TYPE_CHECKING, Annotated

import typer

from folkgraph.cli.common import (
    DEFAULT_WORKSPACE,
    JsonOption,
    WorkspaceOption,
    open_workspace,
    print_json,
    say,
)

if TYPE_CHECKING:
    from folkgraph.workspace.workspace import Workspace

commands = typer.Typer()

DEFAULT_HOST = "127.0.0.1"
DEFAULT_PORT = 8000

PortOption = Annotated[int, typer.Option(min=0, max=65535, help="The port to listen on; 0 takes a free one.")]


@commands.command()
def serve(
    port: PortOption = DEFAULT_PORT,
    host: Annotated[
        str, typer.Option(help="The address to listen on. Off loopback, reads need the token.")
    ] = DEFAULT_HOST,
    worker: Annotated[bool, typer.Option(help="Run queued jobs here too.")] = True,
    as_json: JsonOption = False,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
) -> None:
    """Serve the explorer at /, GraphQL at /graphql and the HTTP API's reference at /docs."""
    run_server(open_workspace(workspace), port, host, worker, as_json)


def run_server(
    ws: "Workspace",
    port: int = DEFAULT_PORT,
    host: str = DEFAULT_HOST,
    worker: bool = True,
    as_json: bool = False,
) -> None:
    """Serve until interrupted."""
    from folkgraph.api import server

    def announce(address: str, link: str | None) -> None:
        say(
            f"Explorer  {link}\n          (signs one browser in, within an hour)"
            if link
            else f"Explorer  {address}"
        )
        say(f"GraphQL   {address}/graphql\nHTTP API  {address}/docs\nCtrl-C stops the server.")
        if as_json:
            print_json({"url": address})

    server.serve(ws, host, port, worker, announce)
