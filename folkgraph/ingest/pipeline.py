"""From files to a published graph: reading them into parts, running the stages of `plan.py`, publishing."""

import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import IO

from folkgraph.extraction.llm.extractor import Estimate
from folkgraph.extraction.reader import Reader
from folkgraph.graph.build.publish import publish
from folkgraph.ingest.cleanup import sweep
from folkgraph.ingest.funnel import Outcome, SourceReport, published_funnel
from folkgraph.ingest.intake import Offer, take_in, workers_of
from folkgraph.ingest.parts import read_report
from folkgraph.ingest.registry import registered_sources, store_sources
from folkgraph.ingest.runner import Runner
from folkgraph.ingest.sources.choice import ColumnChoice
from folkgraph.ingest.sources.discover import source_files
from folkgraph.ingest.stages import language_model
from folkgraph.schema.errors import FolkgraphError, unknown
from folkgraph.schema.progress import Progress, silent
from folkgraph.workspace.workspace import Workspace

DEMO_POSTS = Path(__file__).parent / "demo" / "posts.ndjson"

#: So few are parsed in this process, which can load the models while DuckDB goes over the older posts.
_FEW_POSTS = 5000


def ingest(
    ws: Workspace,
    paths: Sequence[Path],
    columns: ColumnChoice | None = None,
    progress: Progress = silent,
    scheduler: str | None = None,
) -> Outcome:
    """Add the posts of files and folders to the workspace, and publish its graph."""
    return update(ws, Offer(source_files(paths), "file", columns or ColumnChoice()), progress, scheduler)


def ingest_stream(
    ws: Workspace,
    stream: IO[bytes],
    columns: ColumnChoice,
    progress: Progress = silent,
    scheduler: str | None = None,
) -> Outcome:
    """Ingest what can be read only once. All its posts are kept, in case an entity is added later."""
    with ws.using_parts(), ws.scratch() as scratch:
        spool = scratch / "stdin"
        with spool.open("wb") as file:
            shutil.copyfileobj(stream, file)
        return update(ws, Offer([spool], "kept", columns, name=columns.source_name), progress, scheduler)


def import_graph(ws: Workspace, path: Path, progress: Progress = silent) -> Outcome:
    """Add a published graph: StereoKG's TSV, SeeGULL's CSV, or folkgraph's own RDF."""
    return update(ws, Offer([path], "import"), progress)


def build(ws: Workspace, progress: Progress = silent, scheduler: str | None = None) -> Outcome:
    """Bring the graph up to date with the settings."""
    return update(ws, Offer(), progress, scheduler)


def dry_run(
    ws: Workspace,
    paths: Sequence[Path] = (),
    columns: ColumnChoice | None = None,
    progress: Progress = silent,
) -> Estimate:
    """What an ingest of these files, or else a build, would ask of the language model. Nothing is sent."""
    if (extractor := ws.settings.extraction.extractor) != "llm":
        raise FolkgraphError(
            f"a dry run counts calls to a language model, but the extractor is {extractor!r}"
        )
    with ws.using_parts(), workers_of(ws) as workers:
        offer = Offer(source_files(paths), "file", columns or ColumnChoice()) if paths else Offer()
        sources = take_in(ws, offer, progress, workers).after(registered_sources(ws))
        return Runner(ws, progress, workers).preview(sources, "candidates", language_model.estimate)


def remove_source(ws: Workspace, path: str, progress: Progress = silent) -> Outcome:
    """Take every version of a source out of the graph."""
    with ws.lock("build"):
        sources = registered_sources(ws)
        others = [source for source in sources if source.path not in (path, str(Path(path).resolve()))]
        if others == sources:
            raise unknown("source", path, (source.path for source in sources))
        store_sources(ws, others)
    return build(ws, progress)


def keep_posts(ws: Workspace, files: Sequence[Path], progress: Progress = silent) -> None:
    """Store every post of some files for the next build, so that the files can be deleted."""
    with ws.using_parts():
        register(ws, Offer(files, "kept"), progress)


def register(ws: Workspace, offer: Offer, progress: Progress) -> None:
    """Read what is offered, without building. The caller is using the parts."""
    with workers_of(ws) as workers:
        intake = take_in(ws, offer, progress, workers)
    with ws.lock("build"):
        store_sources(ws, intake.after(registered_sources(ws)))


def update(ws: Workspace, offer: Offer, progress: Progress = silent, scheduler: str | None = None) -> Outcome:
    """Read what is offered, build, and publish. Until the build is whole, the workspace is as it was."""
    with ws.using_parts(), workers_of(ws, scheduler) as workers:
        intake = take_in(ws, offer, progress, workers)
        runner = Runner(ws, progress, workers)
        if ws.build_folder() and 0 < intake.new_posts <= _FEW_POSTS and not scheduler:
            Reader(ws.settings).preload()
        runner.build(lambda: intake.after(registered_sources(ws)))
        reports = [(source.path, read_report(ws, source)) for source in intake.offered]
    publish(ws, progress)
    sweep(ws)
    sources = [SourceReport(path, report.posts, report.problems) for path, report in reports]
    return Outcome(**published_funnel(ws), sources=sources, gone=intake.gone)
