"""Running the stages: the runner does their locking, caching and progress."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path
from secrets import token_hex
from typing import Any, TypeVar

from folkgraph.graph.build.builds import commit_build
from folkgraph.groups.matching import groups_of
from folkgraph.ingest import checkpoint
from folkgraph.ingest.group_changes import cache_for_groups
from folkgraph.ingest.plan import plan
from folkgraph.ingest.registry import Source, store_sources
from folkgraph.ingest.stage import Run, Stage, TextStage
from folkgraph.ingest.traits.own import own_traits
from folkgraph.models.provenance import provenance
from folkgraph.schema.identifiers import digest
from folkgraph.schema.progress import Progress
from folkgraph.workspace.cache import Cache
from folkgraph.workspace.engine import engine
from folkgraph.workspace.executor import Workers
from folkgraph.workspace.files import remove
from folkgraph.workspace.tombstones import tombstones
from folkgraph.workspace.workspace import Workspace

T = TypeVar("T")


class Runner:
    """Builds from a workspace's parts. The caller is using the parts."""

    def __init__(self, ws: Workspace, progress: Progress, workers: Workers) -> None:
        self._ws, self._progress, self._workers = ws, progress, workers
        self._plan()
        self._lock = ws.lock("build")
        self._tables: dict[str, str] = {}  # where each output is, by its name

    def build(self, sources: Callable[[], list[Source]], prune: bool = False) -> None:
        """Register the sources and make theirs the present build. Until then, the workspace is as it was.

        With `prune`, only the results that this build used stay in the caches.
        """
        if not self._attempt(sources, prune):
            with self._lock:  # another process added a source or a trait; what both computed is cached
                self._plan()
                self.build(sources, prune)

    def preview(self, sources: list[Source], table: str, look: Callable[[Run], T]) -> T:
        """Run the stages up to the one that makes a table, and look at it. Nothing is built or registered."""
        last = next(place for place, stage in enumerate(self._stages) if table in stage.outputs.split())
        with self._started(sources) as run:
            self._execute(run, range(last + 1))
            return look(run)

    def _plan(self) -> None:
        self._own_traits = own_traits(self._ws)
        self._stages = plan(self._ws.settings, self._own_traits)
        self._first_locked = [stage.exclusive for stage in self._stages].index(True)
        self._first_resumed = [stage.checkpoint for stage in self._stages].index(True) + 1

    def _attempt(self, sources: Callable[[], list[Source]], prune: bool) -> bool:
        wanted = sources()
        if self._is_built(wanted) and not prune:
            with self._lock:
                if unchanged := wanted == sources() and self._is_built(wanted):
                    store_sources(self._ws, wanted)
            return unchanged
        saved = None if prune else self._saved(wanted)
        with self._started(wanted) as run:
            run.erasing = prune
            self._execute(run, range(0 if saved else self._first_locked))
            with self._lock:
                if (wanted, self._own_traits) != (sources(), own_traits(self._ws)):
                    return False
                if saved and saved != self._saved(wanted):
                    return False
                self._finish(run, saved)
                if prune:
                    self._prune(run)
        return True

    def _finish(self, run: Run, saved: Path | None) -> None:
        """Run the stages that need the lock, and commit the build."""
        crossing = checkpoint.crossing(self._stages, self._first_resumed)
        if saved:
            self._tables = checkpoint.restore(run, saved, crossing)
        else:
            self._execute(run, range(self._first_locked, self._first_resumed))
        files = checkpoint.files(self._name(run.sources, self._first_resumed), crossing)
        kept = {} if run.unfinished else {file: self._tables[table] for table, file in files.items()}
        self._execute(run, range(self._first_resumed, len(self._stages)))
        store_sources(self._ws, run.sources)
        name = token_hex(8) if run.unfinished else self._name(run.sources)
        commit_build(self._ws, run.db, name, self._provenance() | {"funnel": run.funnel}, kept)

    @contextmanager
    def _started(self, sources: list[Source]) -> Iterator[Run]:
        ws = self._ws
        with ws.scratch() as scratch, engine(scratch) as db:
            groups = groups_of(ws.settings)
            yield Run(ws, sources, db, groups, self._own_traits, scratch, self._progress)

    def _execute(self, run: Run, places: range) -> None:
        """Each stage has a schema of its own, so it cannot read a table that it does not declare."""
        for place in places:
            stage: Stage = self._stages[place]
            run.db.execute(f"CREATE SCHEMA stage_{place}; USE stage_{place}")
            for name in stage.inputs.split():
                run.db.execute(f"CREATE VIEW {name} AS FROM {self._tables[name]}")
            if isinstance(stage, TextStage):
                self._look_up(run, stage)
            else:
                stage.work(run)
            self._tables |= {name: f"stage_{place}.{name}" for name in stage.outputs.split()}

    def _look_up(self, run: Run, stage: TextStage) -> None:
        def compute(tasks: list[Callable[[], None]]) -> None:
            if tasks and stage.fetch and not self._workers.scheduler:
                stage.fetch(run.progress)
            self._workers.run(tasks, stage.title, run.progress, stage.parallel)

        folder = run.ws.folder("cache") / f"{stage.outputs}-{stage.fingerprint}"
        cache = cache_for_groups(run, stage) if stage.by_groups else Cache(folder, stage.schema)
        cache.fill(run.db, stage.inputs, stage.compute, stage.shard_size, compute)
        cache.results(run.db, stage.outputs)
        run.keep(cache, stage.inputs)

    def _prune(self, run: Run) -> None:
        for cache, tables in run.cached.items():
            cache.keep_only(run.db, f"({' UNION ALL '.join(f'SELECT key FROM {name}' for name in tables)})")
        for unused in set(self._ws.written("cache")) - {cache.folder for cache in run.cached}:
            remove(unused)

    def _is_built(self, sources: list[Source]) -> bool:
        folder = self._ws.build_folder()
        return folder is not None and folder.name == self._name(sources) and folder.exists()

    def _saved(self, sources: list[Source]) -> Path | None:
        """The present build's checkpoint, if it still holds."""
        build = self._ws.build_folder()
        return next(build.glob(self._name(sources, self._first_resumed)), None) if build else None

    def _name(self, sources: list[Source], stages: int | None = None) -> str:
        """The hash of everything that a build depends on, or its first stages do."""
        return digest(
            sorted(source.part for source in sources),
            [sorted(ids) for ids in tombstones(self._ws)],
            [stage.fingerprint for stage in self._stages[:stages]],
            self._provenance(),
        )

    def _provenance(self) -> dict[str, Any]:
        """What shaped the graph. Exports carry it, so it holds no address and no local path."""
        settings = self._ws.settings
        shaping: Any = dict.fromkeys(["preset", "entities", "extraction", "clustering"], True)
        shaping["models"] = {"device", "precision"}
        if settings.extraction.extractor == "llm":
            shaping["llm"] = {"model", "gate", "post_characters"}
        shown = settings.model_dump(mode="json", include=shaping, exclude={"extraction": {"corenlp_url"}})
        return {"version": version("folkgraph"), "settings": shown, **provenance(settings.models)}
