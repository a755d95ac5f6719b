"""Deciding which files need reading, and reading them into parts."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from folkgraph.groups.matching import groups_of
from folkgraph.ingest.parts import MakePart, part_folder, read_report
from folkgraph.ingest.registry import Kind, Source, fingerprint, registered_sources, stamp, updated
from folkgraph.ingest.sources.choice import ColumnChoice
from folkgraph.ingest.sources.scan import READER_VERSION
from folkgraph.schema.errors import FolkgraphError
from folkgraph.schema.identifiers import digest
from folkgraph.schema.progress import Progress
from folkgraph.workspace.executor import run_all
from folkgraph.workspace.workspace import Workspace

_READER = f"reader {READER_VERSION}"


@dataclass(frozen=True)
class Offer:
    """Files that the user brings."""

    files: Sequence[Path] = ()
    kind: Kind = "file"
    columns: ColumnChoice = field(default_factory=ColumnChoice)
    max_bytes: int | None = None  # of each file once decompressed
    name: str | None = None  # of what is kept, in place of its file's
    already_read: Sequence[Source] = ()  # by an earlier `take_in`, so that their files can be gone


@dataclass(frozen=True)
class Intake:
    offered: list[Source]
    rescanned: list[Source]  # registered earlier, and read again for a new entity or setting
    gone: list[str]  # the paths of those that needed it and are not there
    new_posts: int  # that were stored just now

    def after(self, registered: list[Source]) -> list[Source]:
        return updated(registered, [*self.rescanned, *self.offered])


def take_in(ws: Workspace, offer: Offer, progress: Progress, scheduler: str | None) -> Intake:
    """Make every part that is missing. Nothing is registered yet, so a failure changes nothing."""
    registered, scope = registered_sources(ws), _scope(ws)
    for source in offer.already_read:
        if not part_folder(ws, source).exists():
            raise FolkgraphError(f"{source.path} was read too long ago to resume: add the file again")
    offered = [_describe(file, offer, registered, scope) for file in offer.files]
    stale = [
        source
        for source in updated(registered, offered)
        if source.kind == "file" and not source.scope >= scope
    ]
    rescanned = [_with_scope(source, scope) for source in stale if source.is_at_its_path()]
    present = {source.path for source in (*offered, *rescanned)}

    files = [*offer.files, *(Path(source.path) for source in rescanned)]
    missing = {
        source.part: MakePart(ws, source, file.absolute(), offer.max_bytes if source in offered else None)
        for source, file in zip([*offered, *rescanned], files, strict=True)
        if not part_folder(ws, source).exists()
    }
    # The largest first, so that no process is left with a long file at the end.
    tasks = sorted(missing.values(), key=lambda task: -task.file.stat().st_size)
    if len(tasks) == 1 and not scheduler:
        tasks[0](progress)
    else:
        run_all(tasks, "Reading files", progress, scheduler, ws.settings.jobs.processes)
    new_posts = sum(read_report(ws, task.source).kept for task in tasks if task.source.kind != "import")
    # A newer reader would make more of a file, but without one the graph lacks no group.
    gone = sorted({source.path for source in stale if scope - source.scope != {_READER}} - present)
    return Intake([*offered, *offer.already_read], rescanned, gone, new_posts)


def _scope(ws: Workspace) -> frozenset[str]:
    aliases = {alias for entity in groups_of(ws.settings).entities for alias in entity.aliases}
    return frozenset({*aliases, _READER, digest(ws.settings.sources.model_dump_json())})


def _describe(file: Path, offer: Offer, registered: list[Source], scope: frozenset[str]) -> Source:
    if not file.exists():
        raise FolkgraphError(f"{file}: no such file")
    path, now = offer.name or file.name if offer.kind == "kept" else str(file.resolve()), stamp(file)
    known = next((source for source in registered if (source.path, source.stamp) == (path, now)), None)
    if known and (known.kind, known.columns) == (offer.kind, offer.columns) and known.scope >= scope:
        return known
    content = known.fingerprint if known else fingerprint(file)
    return _with_scope(Source(path, content, now, offer.kind, offer.columns, frozenset(), ""), scope)


def _with_scope(source: Source, scope: frozenset[str]) -> Source:
    part = digest(source.fingerprint, Path(source.path).name, source.kind, source.columns, *sorted(scope))
    return replace(source, scope=scope, part=part)
