"""The options that say how a file of posts is read, for every command that takes them."""

from collections.abc import Callable
from typing import Annotated, Any

import typer

from folkgraph.cli.option_groups import with_options
from folkgraph.ingest.sources.choice import ColumnChoice


def option(name: str, help: str, panel: str = "Columns (found by name unless you say)") -> Any:
    return typer.Option(name, help=help, rich_help_panel=panel)


def _of_file(name: str, help: str) -> Any:
    return option(name, help, "The whole file")


TextColumn = Annotated[
    str | None, option("--text-column", "The column or JSON field of the text: its name, or its number.")
]
IdColumn = Annotated[str | None, option("--id-column", "That of the post's id, or none.")]
AuthorColumn = Annotated[str | None, option("--author-column", "That of the author, or none.")]


def column_choice(
    text_column: TextColumn = None,
    id_column: IdColumn = None,
    author_column: AuthorColumn = None,
    community_column: Annotated[
        str | None, option("--community-column", "That of the community, or none.")
    ] = None,
    time_column: Annotated[
        str | None, option("--time-column", "That of the time of posting, or none.")
    ] = None,
    url_column: Annotated[str | None, option("--url-column", "That of the post's address, or none.")] = None,
    date_format: Annotated[
        str | None, option("--date-format", "day-first, month-first, or a pattern such as %d/%m/%Y.")
    ] = None,
    keep_column: Annotated[
        list[str] | None, option("--keep-column", "Carry this column into the graph; repeat for several.")
    ] = None,
    community: Annotated[str | None, _of_file("--community", "The community of all its posts.")] = None,
    platform: Annotated[str | None, _of_file("--platform", "The platform of all its posts.")] = None,
    source: Annotated[str | None, _of_file("--source", "Its name in the graph, if not the file's.")] = None,
    encoding: Annotated[
        str | None, _of_file("--encoding", "If not UTF-8: cp1252 or utf-16 for Excel on Windows.")
    ] = None,
) -> ColumnChoice:
    columns = (text_column, id_column, author_column, community_column, time_column, url_column)
    return ColumnChoice(
        *columns, date_format, tuple(keep_column or ()), community, platform, source, encoding
    )


def with_reading_options(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the options of `column_choice` in place of its parameter `columns`."""
    return with_options(command, "columns", column_choice)
