"""`splits import`, `list` and `remove`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from folkgraph.cli.common import DEFAULT_WORKSPACE, JsonOption, WorkspaceOption, print_json, say
from folkgraph.cli.sandbox.shared import open_sandbox, print_frame, records

if TYPE_CHECKING:
    import pandas as pd

commands = typer.Typer()


@commands.command("import")
def import_posts(
    files: Annotated[
        list[Path], typer.Argument(help="Tables of text, demographic, topic and, if known, author.")
    ],
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    as_json: JsonOption = False,
) -> None:
    """Add posts that are already labelled, such as the published SPLITS! dataset."""
    with open_sandbox(workspace) as sandbox:
        splits = sandbox.import_posts(files)
    if as_json:
        print_json(splits.attrs | {"splits": records(splits)})
        return
    print_frame(splits)
    dropped = "".join(
        f"; dropped as {reason}: {count:,}" for reason, count in splits.attrs["dropped"].items()
    )
    say(f"Rows read: {splits.attrs['rows']:,}{dropped}.")


@commands.command("list")
def list_splits(workspace: WorkspaceOption = DEFAULT_WORKSPACE, as_json: JsonOption = False) -> None:
    """List the splits: each demographic's posts on each topic."""
    with open_sandbox(workspace) as sandbox:
        _print(sandbox.splits(), None, as_json)


@commands.command()
def remove(
    demographic: Annotated[str | None, typer.Option(help="Remove this demographic's splits.")] = None,
    topic: Annotated[str | None, typer.Option(help="Remove this topic's splits.")] = None,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    as_json: JsonOption = False,
) -> None:
    """Delete splits, and withdraw the hypotheses that needed them."""
    with open_sandbox(workspace) as sandbox:
        removed = sandbox.remove(demographic, topic)
    _print(removed, "Removed", as_json)


def _print(splits: "pd.DataFrame", title: str | None, as_json: bool) -> None:
    if as_json:
        print_json(records(splits))
    else:
        print_frame(splits, title)
