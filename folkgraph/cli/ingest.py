"""The commands that change what the graph is built from."""

import sys
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from folkgraph.cli.columns import with_reading_options
from folkgraph.cli.common import (
    DEFAULT_WORKSPACE,
    JsonOption,
    SchedulerOption,
    WorkspaceOption,
    open_workspace,
    print_json,
    print_table,
    say,
    show_progress,
)
from folkgraph.ingest.sources.choice import ColumnChoice
from folkgraph.schema.errors import FolkgraphError

if TYPE_CHECKING:
    from folkgraph.ingest.funnel import Outcome

commands = typer.Typer()


@commands.command()
@with_reading_options
def ingest(
    paths: Annotated[list[Path], typer.Argument(help="Files or folders of posts; - reads standard input.")],
    columns: ColumnChoice,
    scheduler: SchedulerOption = None,
    as_json: JsonOption = False,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
) -> None:
    """Read posts, build their claims, and publish the graph."""
    from folkgraph.ingest import pipeline

    streams = [path for path in paths if str(path) == "-" or path.is_fifo() or path == Path("/dev/stdin")]
    if streams and len(paths) > 1:
        raise FolkgraphError(
            f"{streams[0]} is a stream, which is ingested by itself: name the other files apart"
        )
    ws = open_workspace(workspace)
    with show_progress() as progress:
        if streams:
            with nullcontext(sys.stdin.buffer) if str(streams[0]) == "-" else streams[0].open("rb") as stream:
                outcome = pipeline.ingest_stream(ws, stream, columns, progress, scheduler)
        else:
            outcome = pipeline.ingest(ws, paths, columns, progress, scheduler)
    print_outcome(outcome, as_json)


@commands.command("import")
def import_graph(
    file: Annotated[
        Path, typer.Argument(help="StereoKG's TSV, SeeGULL's CSV, or RDF that folkgraph exported.")
    ],
    as_json: JsonOption = False,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
) -> None:
    """Add a published graph. Its rows skip the filters and clustering."""
    from folkgraph.ingest import pipeline

    with show_progress() as progress:
        outcome = pipeline.import_graph(open_workspace(workspace), file, progress)
    print_outcome(outcome, as_json)


@commands.command()
def build(
    force: Annotated[bool, typer.Option("--force", help="Check and mend all that the store holds.")] = False,
    scheduler: SchedulerOption = None,
    as_json: JsonOption = False,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
) -> None:
    """Bring the graph up to date after a change of settings or entities."""
    from folkgraph.graph.build.publish import publish
    from folkgraph.ingest import pipeline

    ws = open_workspace(workspace)
    with show_progress() as progress:
        outcome = pipeline.build(ws, progress, scheduler)
        if force:
            publish(ws, progress, force=True)
    print_outcome(outcome, as_json)


@commands.command()
def sources(
    remove: Annotated[
        str | None, typer.Option(metavar="PATH", help="Take this source's posts out of the graph.")
    ] = None,
    as_json: JsonOption = False,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
) -> None:
    """List the files that the graph is built from, or remove one."""
    from folkgraph.ingest import pipeline
    from folkgraph.ingest.parts import read_report
    from folkgraph.ingest.registry import registered_sources

    ws = open_workspace(workspace)
    if remove:
        with show_progress() as progress:
            pipeline.remove_source(ws, remove, progress)
    rows = [(source.path, source.kind, read_report(ws, source).posts) for source in registered_sources(ws)]
    if as_json:
        print_json([dict(zip(("path", "kind", "posts"), row, strict=True)) for row in rows])
    else:
        print_table(["Source", "Kind", "Records"], rows)


@commands.command()
def forget(
    post: Annotated[list[str] | None, typer.Option(help="A post's id or link. May be repeated.")] = None,
    author: Annotated[list[str] | None, typer.Option(help="An author's name. May be repeated.")] = None,
    as_json: JsonOption = False,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
) -> None:
    """Erase a post or an author from everything derived, and keep them out of later ingests."""
    from folkgraph import forget as forgetting

    if not (post or author):
        raise FolkgraphError("say what to forget, with --post or --author")
    with show_progress() as progress:
        erased = forgetting.forget(open_workspace(workspace), post or [], author or [], progress)
    if as_json:
        print_json(vars(erased))
    say(f"Erased posts: {erased.posts:,}. Statements that went with them: {erased.statements:,}.")
    if not erased.posts:
        say("No stored post matched, so check the spelling. Any that does will stay out of later ingests.")
    say(f"Out of folkgraph's reach: {forgetting.OUT_OF_REACH}.")


def print_outcome(outcome: "Outcome", as_json: bool) -> None:
    from dataclasses import asdict

    for source in outcome.sources:
        for problem in source.problems:
            say(f"warning: {problem}")
    for path in outcome.gone:
        say(f"warning: {path} has gone or changed, so it was not searched again; what came from it stays")
    if as_json:
        print_json(asdict(outcome))
        return
    stages = [
        ("Posts read", outcome.posts),
        ("Candidate sentences", outcome.candidates),
        ("Statements", outcome.statements),
        ("Clusters (claims of several posts)", outcome.clusters),
        ("Claims", outcome.claims),
    ]
    print_table(["In this workspace", "Count"], stages)
    if outcome.dropped:
        print_table(["Dropped as", "Count"], outcome.dropped.items())
