"""Keeping a stage's results when some groups change: only the texts that name those can differ."""

import json
from pathlib import Path

from folkgraph.groups.matching import Groups
from folkgraph.ingest.sources.beyond import rough_pattern
from folkgraph.ingest.stage import Run, TextStage
from folkgraph.schema.entities import Entity
from folkgraph.schema.identifiers import digest
from folkgraph.workspace.cache import Cache
from folkgraph.workspace.engine import literal
from folkgraph.workspace.files import atomically


def cache_for_groups(run: Run, stage: TextStage) -> Cache:
    """The stage's cache for the present groups. A new one starts with what still holds of the last one."""
    groups = sorted(entity.model_dump_json(exclude={"subreddits"}) for entity in run.groups.entities)
    folder = run.ws.folder("cache") / f"{stage.outputs}-{digest(stage.fingerprint, *groups)}"
    record = f"groups-{stage.fingerprint}.json"
    cache = Cache(folder, stage.schema)
    if not folder.exists():
        earlier = folder.parent.glob(f"{stage.outputs}-*/{record}")
        if last := max(earlier, key=lambda file: file.parent.stat().st_mtime, default=None):
            run.replaced[cache] = last
        with atomically(folder) as draft:
            draft.mkdir()
            (draft / record).write_text(json.dumps(groups), encoding="utf-8")
    if last := run.replaced.get(cache):  # a later stage may ask the same cache about other texts
        changed = set(groups).symmetric_difference(json.loads(last.read_bytes()))
        _copy_unaffected(run, stage, last.parent, changed, cache)
    return cache


def _copy_unaffected(run: Run, stage: TextStage, earlier: Path, changed: set[str], cache: Cache) -> None:
    groups = Groups(map(Entity.model_validate_json, changed))
    pattern = literal(groups.pattern)
    rough = literal(rough_pattern([alias for entity in groups.entities for alias in entity.aliases]))
    Cache(earlier, stage.schema).results(run.db, "earlier")
    # An escape may run into a name or spell a letter of it, and Markdown's may divide it: "fly\-fishers".
    escaped = rf"regexp_matches(text, '\\[a-z]') OR regexp_matches(replace(text, '\', ''), {pattern}, 'i')"
    named = f"if(regexp_matches(text, {rough}), regexp_matches(text, {pattern}, 'i'), false)"
    affected = rf"{named} OR contains(text, '\') AND ({escaped})"
    unaffected = f"SELECT key FROM {stage.inputs} WHERE NOT ({affected})"
    cache.adopt(run.db, f"(FROM earlier SEMI JOIN ({unaffected}) USING (key))")
