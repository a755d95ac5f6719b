"""The pipeline, from files to a published graph."""

import json
import shutil
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path
from typing import IO, Any

from folkgraph.graph.build.builds import commit_build, start_build
from folkgraph.graph.build.publish import publish
from folkgraph.groups.matching import groups_of
from folkgraph.ingest import claims, statements
from folkgraph.ingest.cleanup import sweep
from folkgraph.ingest.clusters import clustering_fingerprint
from folkgraph.ingest.funnel import Funnel, Outcome, SourceReport
from folkgraph.ingest.intake import Intake, Offer, take_in
from folkgraph.ingest.parts import read_report
from folkgraph.ingest.registry import Source, registered_sources, store_sources
from folkgraph.ingest.run import Run
from folkgraph.ingest.sources.choice import ColumnChoice
from folkgraph.ingest.sources.discover import source_files
from folkgraph.ingest.stages import Stages
from folkgraph.ingest.verdicts import Verdicts
from folkgraph.models.roles.parser import Parser
from folkgraph.schema.errors import unknown
from folkgraph.schema.identifiers import digest
from folkgraph.schema.progress import Progress, silent
from folkgraph.workspace.engine import engine
from folkgraph.workspace.tombstones import tombstones
from folkgraph.workspace.workspace import Workspace

DEMO_POSTS = Path(__file__).parent / "demo" / "posts.ndjson"

_MODEL_ROLES = ("parser", "embedder", "entailment", "acceptability", "sentiment")
#: So few are parsed in this process, which can load the parser while DuckDB goes over the older posts.
_FEW_POSTS = 2000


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
        return update(ws, Offer([spool], "kept", columns), progress, scheduler)


def import_graph(ws: Workspace, path: Path, progress: Progress = silent) -> Outcome:
    """Add a published graph: StereoKG's TSV, SeeGULL's CSV, or folkgraph's own RDF."""
    return update(ws, Offer([path], "import"), progress)


def build(ws: Workspace, progress: Progress = silent, scheduler: str | None = None) -> Outcome:
    """Bring the graph up to date with the settings."""
    return update(ws, Offer(), progress, scheduler)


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
    intake = take_in(ws, offer, progress, None)
    with ws.lock("build"):
        store_sources(ws, intake.after(registered_sources(ws)))


def update(ws: Workspace, offer: Offer, progress: Progress = silent, scheduler: str | None = None) -> Outcome:
    """Read what is offered, build, and publish. Until the build is whole, the workspace is as it was."""
    with ws.using_parts():
        intake = take_in(ws, offer, progress, scheduler)
        funnel = _build(ws, intake, progress, scheduler)
        reports = [(source.path, read_report(ws, source)) for source in intake.offered]
    publish(ws, progress)
    sweep(ws)
    sources = [SourceReport(path, report.posts, report.problems) for path, report in reports]
    return Outcome(**asdict(funnel), sources=sources, gone=intake.gone)


@contextmanager
def extracted(
    ws: Workspace, sources: list[Source], progress: Progress, scheduler: str | None
) -> Iterator[tuple[Run, Counter[str]]]:
    """The stages that need no lock, so that several workers can be in them at once."""
    stages = Stages(ws.settings)
    with ws.scratch() as scratch, engine(scratch) as db:
        run = Run(ws, db, groups_of(ws.settings), scratch, progress, scheduler)
        start_build(db)
        dropped = statements.gather_posts(run, sources)
        dropped += statements.find_candidates(run, stages)
        dropped += statements.extract_statements(run, stages)
        claims.embed_triples(run, stages)
        yield run, dropped


def finish(run: Run, dropped: Counter[str], sources: list[Source]) -> None:
    """The stages that see all the statements together. The caller holds the build lock."""
    ws, stages, verdicts = run.ws, Stages(run.ws.settings), Verdicts(run)
    claims.cluster_triples(run, verdicts)
    dropped += claims.choose_representatives(run, stages)
    claims.score_claims(run, stages)
    claims.link_contradictions(run, verdicts)
    verdicts.save()
    claims.record_origins(run)
    funnel = Funnel(
        posts=sum(read_report(ws, source).posts for source in sources),
        candidates=run.count("candidates") + run.count("imported"),
        statements=run.count("built_statements"),
        clusters=run.count("(SELECT 1 FROM built_statements GROUP BY claim HAVING count(DISTINCT post) > 1)"),
        claims=run.count("built_claims"),
        dropped=dict(sorted(dropped.items(), key=lambda item: (-item[1], item[0]))),
    )
    store_sources(ws, sources)
    commit_build(ws, run.db, _build_name(ws, sources), _provenance(ws) | {"funnel": asdict(funnel)})


def _build(ws: Workspace, intake: Intake, progress: Progress, scheduler: str | None) -> Funnel:
    sources = intake.after(registered_sources(ws))
    if not _is_built(ws, sources):
        if ws.build_folder() and 0 < intake.new_posts <= _FEW_POSTS and not scheduler:
            Parser(ws.settings.models).preload()
        with extracted(ws, sources, progress, scheduler) as (run, dropped), ws.lock("build"):
            if sources == intake.after(registered_sources(ws)):
                finish(run, dropped, sources)
    with ws.lock("build"):
        sources = intake.after(registered_sources(ws))
        if _is_built(ws, sources):
            store_sources(ws, sources)
        else:  # another process added a source meanwhile; what both have computed is cached
            with extracted(ws, sources, progress, scheduler) as (run, dropped):
                finish(run, dropped, sources)
        provenance = ws.root / "builds" / _build_name(ws, sources) / "provenance.json"
        return Funnel(**json.loads(provenance.read_text(encoding="utf-8"))["funnel"])


def _is_built(ws: Workspace, sources: list[Source]) -> bool:
    folder = ws.build_folder()
    return folder is not None and folder.name == _build_name(ws, sources) and folder.exists()


def _build_name(ws: Workspace, sources: list[Source]) -> str:
    """The hash of everything that a build depends on."""
    return digest(
        sorted(source.part for source in sources),
        [sorted(ids) for ids in tombstones(ws)],
        Stages(ws.settings).fingerprint,
        clustering_fingerprint(ws.settings),
        _provenance(ws),
    )


def _provenance(ws: Workspace) -> dict[str, Any]:
    """The settings that shape the graph. Exports carry them, so they hold no address and no local path."""
    shaping: Any = dict.fromkeys(["preset", "entities", "extraction", "clustering"], True)
    shaping["models"] = {"device", "precision"}
    settings = ws.settings.model_dump(mode="json", include=shaping, exclude={"extraction": {"corenlp_url"}})
    names = {role: Path(getattr(ws.settings.models, role)) for role in _MODEL_ROLES}
    models = {role: name.name if name.expanduser().is_dir() else str(name) for role, name in names.items()}
    return {"version": version("folkgraph"), "settings": settings, "models": models}
