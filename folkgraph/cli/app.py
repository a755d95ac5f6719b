"""The `folkgraph` command."""

import sqlite3
import sys

import typer

from folkgraph.cli import (
    entities,
    export,
    extract,
    ingest,
    mine,
    neo4j,
    query,
    rate,
    score,
    serve,
    splits,
    training,
    workers,
)
from folkgraph.cli.common import say
from folkgraph.schema.errors import FolkgraphError

app = typer.Typer(
    help="Turn social-media text into a knowledge graph of what people claim about social groups.",
    no_args_is_help=True,
    pretty_exceptions_enable=False,
)
for module in (
    ingest,
    mine,
    entities,
    query,
    export,
    serve,
    workers,
    neo4j,
    extract,
    score,
    rate,
    training,
    splits,
):
    app.add_typer(module.commands)


def main() -> None:
    try:
        app()
    except (FolkgraphError, OSError, sqlite3.DatabaseError) as error:
        say(f"error: {' '.join(str(error).split())}")
        sys.exit(1)
