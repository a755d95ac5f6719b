"""`folkgraph export` and `folkgraph diff`."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from folkgraph.cli.common import (
    DEFAULT_WORKSPACE,
    JsonOption,
    OverwriteOption,
    WorkspaceOption,
    open_project,
    print_json,
    print_table,
    say,
)
from folkgraph.cli.filters import with_claim_filters
from folkgraph.filters import Filters

if TYPE_CHECKING:
    from folkgraph.graph.exports.diff import Version

commands = typer.Typer()


@commands.command()
@with_claim_filters
def export(
    file: Annotated[
        Path,
        typer.Argument(
            help="Ends in .ttl, .nt, .jsonld, .tsv, .csv, .parquet, .graphml or .gexf. "
            "A name without an ending is a dataset's folder."
        ),
    ],
    filters: Filters,
    table: Annotated[
        str,
        typer.Option(
            metavar="NAME", help="What a table has a row for: claims, findings, statements or mentions."
        ),
    ] = "claims",
    overwrite: OverwriteOption = False,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    as_json: JsonOption = False,
) -> None:
    """Write the graph as RDF, as a network, as a table, or as a dataset to publish."""
    with open_project(workspace) as project:
        exported = project.export(file, table=table, overwrite=overwrite, **filters)
        if project.workspace.pending():
            say("The latest changes are not published yet, so this export lacks them: run folkgraph build.")
    if as_json:
        print_json({"file": file, **asdict(exported)})
    else:
        count = exported.claims if exported.rows is None else exported.rows
        rows = f"{count:,} {table.removesuffix('s') if count == 1 else table}"
        say(f"Wrote {rows} of graph {exported.graph} to {file}")


@commands.command()
def diff(
    old: Annotated[Path, typer.Argument(help="The earlier export, in any format.")],
    new: Annotated[Path, typer.Argument(help="The later export, in any format.")],
    limit: Annotated[int, typer.Option(min=0, help="The most claims in each table; JSON has them all.")] = 50,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    as_json: JsonOption = False,
) -> None:
    """List the claims gained, lost and changed between two exports. It needs no workspace."""
    from folkgraph.graph.exports.diff import compare

    difference = compare(_version(old), _version(new))
    if as_json:
        print_json(asdict(difference))
        return
    kinds = {"gained": difference.gained, "lost": difference.lost, "changed": difference.changed}
    for kind, claims in kinds.items():
        if shown := claims[:limit]:
            header = ["id", "claim", "changes" if kind == "changed" else "support"]
            rows = ([claim["id"], claim["text"], _changes(claim) or claim["support"]] for claim in shown)
            print_table(header, rows, kind.title() + (f", the first {limit}" if len(claims) > limit else ""))
    counts = ", ".join(f"{len(claims):,} {kind}" for kind, claims in kinds.items())
    graphs = f"From graph {difference.old} to {difference.new}: " if difference.old and difference.new else ""
    print(f"{graphs}{counts}, {difference.unchanged:,} unchanged")


def _version(path: Path) -> "Version":
    from folkgraph.graph.exports.diff import COMPARED, from_rdf, from_table
    from folkgraph.graph.exports.rdf_import import RDF_SUFFIXES
    from folkgraph.ingest.sources.sheets import read_sheet

    if path.suffix.lower() in RDF_SUFFIXES:
        return from_rdf(path)
    rows = read_sheet(path, ["id", "text", "support"], [*COMPARED, "graph"])
    return from_table(path, ((row.number, row.cells) for row in rows))


def _changes(claim: dict[str, Any]) -> str:
    def shown(value: object) -> str:
        return "none" if value is None else f"{value:.3g}" if isinstance(value, float) else str(value)

    changes = claim.get("changes", {}).items()
    return "\n".join(f"{name}: {shown(change['old'])} → {shown(change['new'])}" for name, change in changes)
