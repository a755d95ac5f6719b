"""Going on from the last build, where nothing has changed but what its last stages depend on."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path

from folkgraph.graph.build.builds import BUILT
from folkgraph.ingest.stage import Run, Stage
from folkgraph.workspace.engine import literal
from folkgraph.workspace.files import atomically


def crossing(stages: Sequence[Stage], place: int) -> set[str]:
    """The tables that are made before a place in the plan, and needed from there on."""
    made = {name for stage in stages[:place] for name in stage.outputs.split()}
    return made & {name for stage in stages[place:] for name in stage.inputs.split()}


def save(run: Run, folder: Path, tables: Mapping[str, str]) -> None:
    """Keep tables in a folder of a build, except for the build's own."""
    with atomically(folder) as draft:
        draft.mkdir()
        for name in tables.keys() - BUILT:
            run.db.execute(f"COPY (FROM {tables[name]}) TO {literal(draft / f'{name}.parquet')}")


def restore(run: Run, folder: Path, names: set[str]) -> dict[str, str]:
    """Where each of the saved tables is, in SQL."""
    build = folder.parent
    run.funnel = json.loads((build / "provenance.json").read_bytes())["funnel"]
    files = {name: build / BUILT[name] if name in BUILT else folder / f"{name}.parquet" for name in names}
    return {name: f"read_parquet({literal(file)})" for name, file in files.items()}
