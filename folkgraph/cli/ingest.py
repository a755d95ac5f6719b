"""The commands that change what the graph is built from."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from folkgraph.cli.columns import with_reading_options
from folkgraph.cli.common import (
    DEFAULT_WORKSPACE,
    JsonOption,
    SchedulerOption,
    WorkspaceOption,
    open_project,
    print_json,
    print_table,
    say,
)
from folkgraph.ingest.sources.choice import ColumnChoice
from folkgraph.schema.errors import FolkgraphError

if TYPE_CHECKING:
    from folkgraph.extraction.llm.extractor import Estimate
    from folkgraph.ingest.funnel import Outcome

commands = typer.Typer()

DryRunOption = Annotated[
    bool, typer.Option("--dry-run", help="Count the calls and tokens for a language model, and send nothing.")
]


@commands.command()
@with_reading_options
def ingest(
    paths: Annotated[list[Path], typer.Argument(help="Files or folders of posts; - reads standard input.")],
    columns: ColumnChoice,
    dry_run: DryRunOption = False,
    scheduler: SchedulerOption = None,
    as_json: JsonOption = False,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
) -> None:
    """Read posts, build their claims, and publish the graph."""
    with open_project(workspace, long_work=True) as project:
        outcome = (
            project.dry_run(paths, columns)
            if dry_run
            else project.ingest(paths, columns, scheduler=scheduler)
        )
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
    with open_project(workspace, long_work=True) as project:
        outcome = project.import_graph(file)
    print_outcome(outcome, as_json)


@commands.command()
def build(
    force: Annotated[bool, typer.Option("--force", help="Check and mend all that the store holds.")] = False,
    dry_run: DryRunOption = False,
    scheduler: SchedulerOption = None,
    as_json: JsonOption = False,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
) -> None:
    """Bring the graph up to date after a change of settings or entities."""
    with open_project(workspace, long_work=True) as project:
        outcome = project.dry_run() if dry_run else project.build(force=force, scheduler=scheduler)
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
    with open_project(workspace, long_work=bool(remove)) as project:
        if remove:
            project.remove_source(remove)
        rows = project.sources()
    if as_json:
        print_json(rows)
    else:
        print_table(["Source", "Kind", "Records"], (list(row.values()) for row in rows))


@commands.command()
def forget(
    post: Annotated[list[str] | None, typer.Option(help="A post's id or link. May be repeated.")] = None,
    author: Annotated[list[str] | None, typer.Option(help="An author's name. May be repeated.")] = None,
    as_json: JsonOption = False,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
) -> None:
    """Erase a post or an author from everything derived, and keep them out of later ingests."""
    from folkgraph.forget import OUT_OF_REACH

    if not (post or author):
        raise FolkgraphError("say what to forget, with --post or --author")
    with open_project(workspace, long_work=True) as project:
        erased = project.forget(post=post or [], author=author or [])
    if as_json:
        print_json(vars(erased))
    say(f"Erased posts: {erased.posts:,}. Statements that went with them: {erased.statements:,}.")
    if not erased.posts:
        say("No stored post matched, so check the spelling. Any that does will stay out of later ingests.")
    say(f"Out of folkgraph's reach: {OUT_OF_REACH}.")


def print_outcome(outcome: "Outcome | Estimate", as_json: bool) -> None:
    from folkgraph.ingest.funnel import Outcome

    if isinstance(outcome, Outcome):
        _print_funnel(outcome, as_json)
    elif as_json:
        print_json(asdict(outcome))
    else:
        counts = ((name.replace("_", " ").capitalize(), count) for name, count in asdict(outcome).items())
        print_table(["Nothing was sent", "Count"], counts)


def _print_funnel(outcome: "Outcome", as_json: bool) -> None:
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
        ("Mentions (asked, reported, rejected or prescribed)", outcome.mentions),
        ("Clusters (claims of several posts)", outcome.clusters),
        ("Claims", outcome.claims),
    ]
    print_table(["In this workspace", "Count"], stages)
    if outcome.dropped:
        print_table(["Dropped as", "Count"], outcome.dropped.items())
