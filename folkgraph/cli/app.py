"""The `folkgraph` command."""

import io
import sys

import typer

from folkgraph.cli import (
    curate,
    demo,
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
from folkgraph.schema.errors import one_line

app = typer.Typer(
    help="Turn social-media text into a knowledge graph of what people claim about social groups.",
    no_args_is_help=True,
    pretty_exceptions_enable=False,
)
for module in (demo, ingest, mine, entities, query, export, serve, workers, neo4j):
    app.add_typer(module.commands)
for module in (extract, score, rate, curate, training, splits):
    app.add_typer(module.commands)


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # posts are in no one locale
    try:
        app()
    except Exception as error:
        if (line := one_line(error)) is None:
            raise
        say(f"error: {line}")
        sys.exit(1)
