"""Deciding which files need reading, and reading them into parts."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from folkgraph.groups.matching import groups_of
from folkgraph.ingest.parts import MakePart, can_be_extended, part_folder, read_report
from folkgraph.ingest.registry import Kind, Source, fingerprint, registered_sources, stamp, updated
from folkgraph.ingest.sources.choice import ColumnChoice
from folkgraph.ingest.sources.scan import READER_VERSION
from folkgraph.schema.errors import FolkgraphError
from folkgraph.schema.identifiers import digest
from folkgraph.schema.progress import Progress
from folkgraph.workspace.executor import Workers
from folkgraph.workspace.workspace import Workspace

_READER = f"reader {READER_VERSION}"
#: So many new aliases are searched for alone. With more, most lines would have to be parsed anyway.
_FEW_ALIASES = 300
#: Opening a file, and starting other processes, take about as long as reading so many bytes.
_OPENING, _STARTING = 2 << 20, 12 << 20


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


def workers_of(ws: Workspace, scheduler: str | None = None) -> Workers:
    return Workers(scheduler, ws.settings.jobs.processes)


def take_in(ws: Workspace, offer: Offer, progress: Progress, workers: Workers) -> Intake:
    """Make every part that is missing. Nothing is registered yet, so a failure changes nothing."""
    registered, scope = registered_sources(ws), scope_of(ws)
    for source in offer.already_read:
        if not part_folder(ws, source).exists():
            raise FolkgraphError(f"{source.path} was read too long ago to resume: add the file again")
    asked = [
        _task(ws, _describe(file, offer, registered), file, scope, offer.max_bytes) for file in offer.files
    ]
    offered = [task.source for task in asked]
    stale = [
        source
        for source in updated(registered, offered)
        if source.kind == "file" and not source.scope >= scope
    ]
    again = [_task(ws, source, Path(source.path), scope) for source in stale if source.is_at_its_path()]
    rescanned = [task.source for task in again]
    present = {source.path for source in (*offered, *rescanned)}

    missing = {task.source.part: task for task in asked + again if not part_folder(ws, task.source).exists()}
    # The largest first, so that no process is left with a long file at the end.
    tasks = sorted(missing.values(), key=lambda task: -task.file.stat().st_size)
    if sum(task.file.stat().st_size + _OPENING for task in tasks[1:]) < _STARTING and not workers.scheduler:
        for task in tasks:
            task(progress)
    else:
        workers.run(tasks, "Reading files", progress)
    new_posts = sum(
        read_report(ws, task.source).kept - (read_report(ws, task.earlier).kept if task.earlier else 0)
        for task in tasks
        if task.source.kind != "import"
    )
    # A newer reader would make more of a file, but without one the graph lacks no group.
    gone = sorted({source.path for source in stale if scope - source.scope != {_READER}} - present)
    return Intake([*offered, *offer.already_read], rescanned, gone, new_posts)


def scope_of(ws: Workspace) -> frozenset[str]:
    """The aliases that a file is searched for now, and what else decides its part."""
    aliases = {alias for entity in groups_of(ws.settings).entities for alias in entity.aliases}
    return frozenset({*aliases, _READER, digest(ws.settings.sources.model_dump_json())})


def _describe(file: Path, offer: Offer, registered: list[Source]) -> Source:
    """As it was last read, or else without a scope and a part."""
    if not file.exists():
        raise FolkgraphError(f"{file}: no such file")
    path, now = offer.name or file.name if offer.kind == "kept" else str(file.resolve()), stamp(file)
    known = next((source for source in registered if (source.path, source.stamp) == (path, now)), None)
    if known and (known.kind, known.columns) == (offer.kind, offer.columns):
        return known
    content = known.fingerprint if known else fingerprint(file)
    return Source(path, content, now, offer.kind, offer.columns, frozenset(), "")


def _task(
    ws: Workspace, source: Source, file: Path, scope: frozenset[str], max_bytes: int | None = None
) -> MakePart:
    """The task that gives the source a part for this scope."""
    if source.scope >= scope:
        return MakePart(ws, source, file.absolute(), max_bytes)
    is_widened = source.part and source.scope < scope and len(scope - source.scope) <= _FEW_ALIASES
    earlier = source if is_widened and can_be_extended(ws, source) else None
    basis = (
        [source.part]
        if earlier
        else [source.fingerprint, Path(source.path).name, source.kind, source.columns]
    )
    wider = replace(source, scope=scope, part=digest(*basis, *sorted(scope)))
    return MakePart(ws, wider, file.absolute(), max_bytes, earlier)
