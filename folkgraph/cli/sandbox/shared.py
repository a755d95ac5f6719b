"""What the sandbox's commands share."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from folkgraph.cli.common import open_workspace, print_table, show_progress

if TYPE_CHECKING:
    import pandas as pd

    from folkgraph.splits.sandbox import Sandbox

EVIDENCE = "This is evidence about language use in these posts, not about what people are like."

Contrast = Annotated[str, typer.Option(help="The demographic to compare with; * is all the others.")]
MaxQ = Annotated[float, typer.Option(min=0, max=1, help="The false discovery rate to accept.")]
Plot = Annotated[Path | None, typer.Option(metavar="FILE", help="Draw it, as .svg, .png or .pdf.")]

_TERMS_SHOWN = 5
# So that the widest tables fit 80 columns.
_HEADINGS = {"percentile": "From %", "too_prolific": "Prolific", "self_users": "Self", "anti_users": "Anti"}
_HEADINGS |= {"detectable_lift": "Detects", "standard_error": "Error"}


@contextmanager
def open_sandbox(workspace: Path, scheduler: str | None = None) -> Iterator["Sandbox"]:
    from folkgraph.splits.sandbox import Sandbox

    ws = open_workspace(workspace)
    with show_progress() as progress:
        yield Sandbox(ws, progress=progress, scheduler=scheduler, processes=ws.settings.jobs.processes)


def records(frame: "pd.DataFrame") -> list[dict[str, Any]]:
    from folkgraph.splits.reports import results

    return results.records(frame)


def print_frame(frame: "pd.DataFrame", title: str | None = None) -> None:
    header = [_HEADINGS.get(name) or name.replace("_", " ").capitalize() for name in frame.columns]
    print_table(header, ([_shown(value) for value in row.values()] for row in records(frame)), title)


def print_results(results: "pd.DataFrame", title: str | None = None) -> None:
    """Narrow enough for a terminal. `splits explain` takes the start of an id."""
    header = ["Id", "Hypothesis", "Lift", "p", "q", "Trivial", "Matches"]
    rows = (
        [
            row["id"][:8],
            f"{row['target']} over {row['contrast']}, on {row['topic']}: {_shown(row['lexicon'])}",
            *(row[name] for name in ("lift", "p_value", "q_value", "triviality", "matches")),
        ]
        for row in records(results)
    )
    print_table(header, rows, title)


def json_lines(rows: list[dict[str, Any]]) -> str:
    return "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)


def _shown(value: object) -> object:
    if isinstance(value, list):
        return ", ".join(value[:_TERMS_SHOWN]) + "…" * (len(value) > _TERMS_SHOWN)
    return value
