"""The `demo` command."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from folkgraph.cli.common import JsonOption, WorkspaceOption, open_workspace, print_table, say, show_progress
from folkgraph.cli.ingest import print_outcome
from folkgraph.cli.serve import DEFAULT_PORT, PortOption, run_server
from folkgraph.schema.errors import FolkgraphError

commands = typer.Typer()

#: Not the usual workspace, so that invented posts do not end up among real ones.
DEMO_WORKSPACE = Path("folkgraph-demo")

_BEST = "MATCH (c:Claim) RETURN c.support, c.text, c.sentiment ORDER BY c.support DESC, c.id LIMIT 10"


@commands.command()
def demo(
    serve: Annotated[bool, typer.Option(help="Open the graph to your browser afterwards.")] = True,
    port: PortOption = DEFAULT_PORT,
    as_json: JsonOption = False,
    workspace: WorkspaceOption = DEMO_WORKSPACE,
) -> None:
    """Build a graph from a few hundred invented posts, show what it found, and serve it."""
    from folkgraph.graph.query.reader import open_graph
    from folkgraph.ingest.pipeline import DEMO_POSTS, ingest
    from folkgraph.ingest.registry import registered_sources

    ws = open_workspace(workspace)
    sources = [Path(source.path) for source in registered_sources(ws)]
    if sources and all(source.parts[-3:] != DEMO_POSTS.parts[-3:] for source in sources):
        raise FolkgraphError(f"{workspace} holds real posts: give the invented ones another --workspace")
    say("The demo's posts are invented: a language model wrote them. Models are downloaded on first use.")
    with show_progress() as progress:
        outcome = ingest(ws, [DEMO_POSTS], progress=progress)
    print_outcome(outcome, as_json)
    if not as_json:
        with open_graph(ws) as graph:
            rows = graph.query(_BEST, {})
        print_table(["Posts", "Claim that", "Sentiment"], (list(row.values()) for row in rows))
    say(f"Try: folkgraph claims --entity german --workspace {shlex.quote(str(workspace))}")
    if serve:
        run_server(ws, port)
