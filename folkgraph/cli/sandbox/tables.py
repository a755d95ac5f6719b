"""`splits import`, `list` and `remove`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from folkgraph.cli import columns
from folkgraph.cli.common import DEFAULT_WORKSPACE, JsonOption, WorkspaceOption, print_json, say
from folkgraph.cli.sandbox.shared import open_sandbox, print_frame, records

if TYPE_CHECKING:
    import pandas as pd

commands = typer.Typer()

DemographicColumn = Annotated[str | None, columns.option("--demographic-column", "The demographic's column.")]
TopicColumn = Annotated[str | None, columns.option("--topic-column", "The topic's column.")]


@commands.command("import")
def import_posts(
    files: Annotated[
        list[Path], typer.Argument(help="Tables of text, demographic, topic and, if known, author.")
    ],
    demographic: Annotated[str | None, typer.Option(help="One demographic for every row.")] = None,
    topic: Annotated[str | None, typer.Option(help="One topic for every row.")] = None,
    text_column: columns.TextColumn = None,
    demographic_column: DemographicColumn = None,
    topic_column: TopicColumn = None,
    author_column: columns.AuthorColumn = None,
    id_column: columns.IdColumn = None,
    encoding: Annotated[str | None, typer.Option(help="If not UTF-8, such as cp1252.")] = None,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    as_json: JsonOption = False,
) -> None:
    """Add posts that are already labelled, such as the published SPLITS! dataset."""
    labels = {"demographic": demographic_column, "topic": topic_column}
    named = labels | {"text": text_column, "author": author_column, "id": id_column}
    with open_sandbox(workspace) as sandbox:
        splits = sandbox.import_posts(
            files, columns=named, demographic=demographic, topic=topic, encoding=encoding
        )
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
    elif splits.empty:
        say("There are no splits yet. Make some with `folkgraph splits import` or `splits build`.")
    else:
        print_frame(splits, title)
