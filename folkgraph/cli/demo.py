"""The `demo` command."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from folkgraph.cli.common import JsonOption, WorkspaceOption, open_project, print_table, say
from folkgraph.cli.ingest import print_outcome
from folkgraph.cli.serve import DEFAULT_PORT, PortOption, run_server
from folkgraph.schema.errors import FolkgraphError

commands = typer.Typer()

#: Not the usual workspace, so that invented posts do not end up among real ones.
DEMO_WORKSPACE = Path("folkgraph-demo")


@commands.command()
def demo(
    serve: Annotated[bool, typer.Option(help="Open the graph to your browser afterwards.")] = True,
    port: PortOption = DEFAULT_PORT,
    as_json: JsonOption = False,
    workspace: WorkspaceOption = DEMO_WORKSPACE,
) -> None:
    """Build a graph from a few hundred invented posts, show what it found, and serve it."""
    from folkgraph.ingest.pipeline import DEMO_POSTS

    with open_project(workspace, long_work=True) as project:
        sources = [Path(source["path"]) for source in project.sources()]
        if sources and all(source.parts[-3:] != DEMO_POSTS.parts[-3:] for source in sources):
            raise FolkgraphError(f"{workspace} holds real posts: give the invented ones another --workspace")
        say("The demo's posts are invented: a language model wrote them. Models are downloaded on first use.")
        outcome = project.ingest(DEMO_POSTS)
        best = project.list_findings({}).slice(0, 10).to_pylist()
    print_outcome(outcome, as_json)
    if not as_json:
        rows = ([finding["voices"], finding["against"], finding["text"]] for finding in best)
        print_table(["Voices", "Against", "Posts claim that"], rows)
    say(f"Try: folkgraph findings --entity german --workspace {shlex.quote(str(workspace))}")
    if serve:
        run_server(project.workspace, port)
