"""The `folkgraph` command."""

import atexit
import gc
import io
import sys
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from folkgraph.cli import (
    corpus,
    curate,
    demo,
    entities,
    evaluate,
    export,
    extract,
    findings,
    ingest,
    mine,
    neo4j,
    query,
    rate,
    report,
    score,
    serve,
    splits,
    training,
    traits,
    workers,
)
from folkgraph.cli.common import say
from folkgraph.schema.errors import one_line

#: The headings of `--help`, each with the modules whose commands stand under it.
_PANELS = {
    "Build a graph": (demo, ingest, mine, entities, traits),
    "Ask and share": (findings, query, report, export, serve, neo4j),
    "Check its quality": (extract, score, rate, curate),
    "Train and test": (corpus, training, evaluate, splits),
    "Work in the background": (workers,),
}


class _Root(TyperGroup):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        """Let `--workspace` and `--json` stand before or within a command's name too."""
        command: object = self
        names: list[str] = []
        shared: list[str] = []
        while args and isinstance(command, TyperGroup):
            if args[0] in ("--workspace", "-w"):
                shared, args = shared + args[:2], args[2:]
            elif args[0] == "--json" or args[0].startswith("--workspace="):
                shared, args = shared + args[:1], args[1:]
            elif args[0].startswith("-"):
                break
            else:
                command, names, args = command.commands.get(args[0]), names + args[:1], args[1:]
        return super().parse_args(ctx, [*names, *shared, *args])


app = typer.Typer(cls=_Root, no_args_is_help=True, pretty_exceptions_enable=False)
for panel, modules in _PANELS.items():
    for module in modules:
        for entry in (*module.commands.registered_commands, *module.commands.registered_groups):
            entry.rich_help_panel = panel
        app.add_typer(module.commands)


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"folkgraph {version('folkgraph')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version and exit.")
    ] = False,
) -> None:
    """Turn social-media text into a knowledge graph of what people claim about social groups."""


def _skip_last_collection() -> None:
    if "triton" not in sys.modules:  # it comes with torch, and would list its objects as leaks
        gc.freeze()


def main() -> None:
    # Importing spaCy or torch makes a million lasting objects, which the collector would walk again and
    # again, and once more at exit.
    gc.set_threshold(50_000)
    atexit.register(_skip_last_collection)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # posts are in no one locale
    try:
        sys.exit(app(standalone_mode=False))
    except typer.TyperException as misuse:
        # It has no message where a command without its subcommand has shown its help.
        if message := " ".join(misuse.format_message().split()):
            context = getattr(misuse, "ctx", None)
            say(f"error: {message}" + (f" (see {context.command_path} --help)" if context else ""))
        sys.exit(misuse.exit_code)
    except typer.Abort:  # Ctrl-C or Ctrl-D at a prompt
        sys.exit(1)
    except Exception as error:
        if (line := one_line(error)) is None:
            raise
        say(f"error: {line}")
        sys.exit(1)
