"""What the commands share: options, output and progress."""

import json
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from folkgraph.schema.errors import FolkgraphError
from folkgraph.schema.progress import Progress, silent

if TYPE_CHECKING:
    from folkgraph.project import Project
    from folkgraph.workspace.workspace import Workspace

DEFAULT_WORKSPACE = Path("folkgraph-data")

WorkspaceOption = Annotated[
    Path, typer.Option("--workspace", "-w", envvar="FOLKGRAPH_WORKSPACE", help="The workspace's folder.")
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON on standard output.")]
AlwaysJsonOption = Annotated[bool, typer.Option("--json", hidden=True)]  # for commands that print only JSON
OverwriteOption = Annotated[
    bool, typer.Option("--overwrite", help="Replace the file even if folkgraph did not write it.")
]
SchedulerOption = Annotated[
    str | None,
    typer.Option(metavar="ADDRESS", help="A Dask scheduler whose workers share the reading and parsing."),
]

# Posts may hold escape sequences, which a terminal would obey.
_CONTROLS = dict.fromkeys([*range(9), *range(11, 32), *range(127, 160)], "\N{REPLACEMENT CHARACTER}")


def open_workspace(folder: Path) -> "Workspace":
    from folkgraph.workspace.workspace import Workspace

    if folder.is_file():
        raise FolkgraphError(f"{folder} is a file, and a workspace is a folder")
    if not folder.exists() and sys.stderr.isatty():  # so that a mistyped name is noticed
        say(f"Making a new workspace in {folder}")
    return Workspace(folder)


@contextmanager
def open_project(folder: Path, long_work: bool = False) -> Iterator["Project"]:
    """With `long_work`, its progress is shown until the block ends."""
    from folkgraph.project import Project

    shown = show_progress() if long_work else nullcontext(silent)
    with shown as progress, Project(open_workspace(folder), progress) as project:
        yield project


def say(message: str) -> None:
    """A message for the person, on standard error."""
    print(message.translate(_CONTROLS), file=sys.stderr)


def print_json(value: object) -> None:
    print(json.dumps(value, ensure_ascii=False, default=str), flush=True)


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]], title: str | None = None) -> None:
    """A table for people. Cells are shown as text, never as markup; numbers stand to the right."""
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(title=Text(title or ""), title_justify="left", box=box.SIMPLE_HEAD)
    body = list(rows)
    for place, name in enumerate(header):
        numeric = any(isinstance(row[place], int | float) for row in body)
        table.add_column(Text(name), justify="right" if numeric else "left", overflow="fold")
    for row in body:
        table.add_row(*(Text(_cell(value)) for value in row))
    Console().print(table)


def _cell(value: object) -> str:
    match value:
        case None:
            return ""
        case bool():
            return "yes" if value else "no"
        case int():
            return f"{value:,}"
        case float():
            return f"{value:.3g}" if 0 < abs(value) < 0.01 else f"{value:,.2f}"
    return str(value).translate(_CONTROLS)


@contextmanager
def show_progress() -> Iterator[Progress]:
    """A bar for each stage on a terminal; elsewhere, a line as each stage starts."""
    from rich import progress
    from rich.console import Console

    console = Console(stderr=True)
    bars = progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeElapsedColumn(),
        console=console,
        transient=True,
        disable=not console.is_terminal,
        redirect_stdout=False,
    )
    stages: dict[str, progress.TaskID] = {}

    def report(stage: str, done: int, total: int | None) -> None:
        if stage not in stages:
            stages[stage] = bars.add_task(stage.translate(_CONTROLS), total=total)
            if not console.is_terminal:
                say(stage)
        bars.update(stages[stage], completed=done, total=total)

    with bars:
        yield report
