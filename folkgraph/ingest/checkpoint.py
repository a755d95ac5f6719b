"""Going on from the last build, where nothing has changed but what its last stages depend on."""

import json
from collections.abc import Sequence
from pathlib import Path

from folkgraph.graph.build.builds import BUILT
from folkgraph.ingest.stage import Run, Stage
from folkgraph.workspace.engine import literal


def crossing(stages: Sequence[Stage], place: int) -> set[str]:
    """The tables that are made before a place in the plan, and needed from there on."""
    needed: set[str] = set()
    for stage in reversed(stages[place:]):
        needed = needed.difference(stage.outputs.split()).union(stage.inputs.split())
    return needed


def files(name: str, tables: set[str]) -> dict[str, str]:
    """Where a build keeps each table: its own as always, and the others in the checkpoint's folder."""
    return {table: BUILT.get(table, f"{name}/{table}.parquet") for table in tables}


def restore(run: Run, folder: Path, tables: set[str]) -> dict[str, str]:
    """Each of the saved tables, in SQL."""
    build = folder.parent
    run.funnel = json.loads((build / "provenance.json").read_bytes())["funnel"]
    return {
        table: f"read_parquet({literal(build / file)})" for table, file in files(folder.name, tables).items()
    }
