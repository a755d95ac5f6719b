"""The options that say which column of a file holds what."""

from typing import Annotated, Any

import typer


def option(name: str, help: str) -> Any:
    return typer.Option(name, help=help, rich_help_panel="Columns (found by name unless you say)")


TextColumn = Annotated[str | None, option("--text-column", "The column or JSON field of the text.")]
IdColumn = Annotated[str | None, option("--id-column", "That of the post's id, or none.")]
AuthorColumn = Annotated[str | None, option("--author-column", "That of the author, or none.")]
CommunityColumn = Annotated[str | None, option("--community-column", "That of the community, or none.")]
TimeColumn = Annotated[str | None, option("--time-column", "That of the time of posting, or none.")]
UrlColumn = Annotated[str | None, option("--url-column", "That of the post's address, or none.")]
DateFormat = Annotated[
    str | None, option("--date-format", "day-first, month-first, or a pattern such as %d/%m/%Y.")
]
