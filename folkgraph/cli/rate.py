"""Human evaluation: `rate sample`, `link`, `import`, `withdraw`, `report`, `close` and `studies`."""

from dataclasses import asdict
from itertools import chain
from pathlib import Path
from typing import Annotated, Any

import typer

from folkgraph.cli.common import (
    DEFAULT_WORKSPACE,
    JsonOption,
    OverwriteOption,
    WorkspaceOption,
    open_workspace,
    print_json,
    print_table,
    say,
)
from folkgraph.cli.filters import Where, with_claim_filters
from folkgraph.cli.serve import DEFAULT_HOST, DEFAULT_PORT
from folkgraph.schema.rubrics import RaterKind

commands = typer.Typer()
group = typer.Typer(help="Have a sample of the claims rated, and report the results.", no_args_is_help=True)
commands.add_typer(group, name="rate")

KindOption = Annotated[RaterKind, typer.Option(help="Whether the rater is a person or a model.")]


def _study(default: str) -> Any:
    return typer.Option(min=1, max=2**31, help=f"The study's number; by default {default}.")


@group.command()
@with_claim_filters
def sample(
    where: Where,
    sheet: Annotated[
        Path | None, typer.Argument(help="The sheet to write: .csv, .tsv or .xlsx. Links need none.")
    ] = None,
    size: Annotated[int, typer.Option(min=1, max=100_000, help="The number of distinct claims.")] = 100,
    seed: Annotated[int, typer.Option(min=0, max=2**63 - 1, help="The same seed draws the same study.")] = 0,
    repeats: Annotated[
        int | None, typer.Option(min=0, show_default="a tenth", help="How many claims are shown twice.")
    ] = None,
    by_entity: Annotated[bool, typer.Option("--by-entity", help="Draw equally from each entity.")] = False,
    assignments: Annotated[
        bool, typer.Option("--assignments", help="Ask whether claims say what their findings say.")
    ] = False,
    finding_voices: Annotated[
        int | None, typer.Option(min=1, max=2**31, help="Only assignments to findings of so many voices.")
    ] = None,
    overwrite: OverwriteOption = False,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    as_json: JsonOption = False,
) -> None:
    """Draw a study of claims, or of their assignments to findings: shuffled, with hidden repeats."""
    from folkgraph.rating.sampling import sample_claims

    ws, voices = open_workspace(workspace), finding_voices or (1 if assignments else None)
    drawn = sample_claims(ws, where, size, seed, repeats, by_entity, sheet, overwrite, voices)
    if (distinct := sum(drawn.strata.values())) < size:
        say(f"There are only {distinct:,} {drawn.rubric.name} to draw from.")
    items, kind = distinct + drawn.repeats, "of {} traits" if voices else "{}s"
    strata = ", ".join(f"{count:,} {kind.format(name)}" for name, count in drawn.strata.items())
    say(f"Study {drawn.study} has {items:,} items: {strata} and {drawn.repeats:,} repeats.")
    say(f"Invite a rater with: folkgraph rate link NAME --study {drawn.study}")
    if sheet:
        say(f"Or have a copy of {sheet} filled in, and then: folkgraph rate import COPY --rater NAME")
        say("\n".join(f"  {scale.name}: {scale.prompt}" for scale in drawn.rubric.scales))
    say(f"Only you see its ratings until: folkgraph rate close --study {drawn.study}")
    if as_json:
        print_json({"study": drawn.study, "items": items, **drawn.strata, "repeats": drawn.repeats})


@group.command()
def link(
    raters: Annotated[list[str], typer.Argument(help="The raters' names. Only pseudonyms are published.")],
    study: Annotated[int | None, _study("the newest")] = None,
    url: Annotated[
        str, typer.Option(help="The server's address, as raters reach it.")
    ] = f"http://{DEFAULT_HOST}:{DEFAULT_PORT}",
    kind: KindOption = "person",
    revoke: Annotated[bool, typer.Option("--revoke", help="End the links; their ratings stay.")] = False,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    as_json: JsonOption = False,
) -> None:
    """Print each rater's personal link, one a line. It lets them rate one study, and nothing else."""
    from folkgraph.rating.links import issue_links, revoke_links

    if revoke:
        revoke_links(open_workspace(workspace), study, raters)
        say("\n".join(f"The link of {name} no longer works." for name in raters))
        if as_json:
            print_json(dict.fromkeys(raters))
        return
    number, links = issue_links(open_workspace(workspace), study, raters, kind, url)
    say(f"A link to study {number} works while `folkgraph serve` runs.")
    if as_json:
        print_json(links)
    else:
        print("\n".join(f"{name}\t{address}" for name, address in links.items()))


@group.command("import")
def import_(
    sheet: Annotated[Path, typer.Argument(help="A sheet of `rate sample`, filled in.")],
    rater: Annotated[str, typer.Option(help="The rater's name. Only a pseudonym is published.")],
    kind: KindOption = "person",
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    as_json: JsonOption = False,
) -> None:
    """Read a rater's sheet: all of it, or nothing."""
    from folkgraph.rating.filled_sheets import import_sheet

    result = import_sheet(open_workspace(workspace), sheet, rater, kind)
    say(
        f"{result.rated:,} ratings of study {result.study} by {rater}: {result.added:,} new, "
        f"{result.replaced:,} changed. {result.blank:,} items were left blank."
    )
    if as_json:
        print_json(asdict(result))


@group.command()
def withdraw(
    rater: Annotated[str, typer.Argument(help="The rater's name.")],
    study: Annotated[int | None, _study("all")] = None,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    as_json: JsonOption = False,
) -> None:
    """Delete a rater's ratings and links: at their wish, or after an import under a wrong name."""
    from folkgraph.rating import records

    deleted = records.withdraw(open_workspace(workspace), rater, study)
    say(f"Deleted {deleted:,} ratings by {rater}.")
    if as_json:
        print_json({"deleted": deleted})


@group.command()
def report(
    study: Annotated[int | None, _study("the one rated last")] = None,
    kind: Annotated[
        RaterKind | None,
        typer.Option(show_default="people, if any have rated", help="Whose ratings to report."),
    ] = None,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    as_json: JsonOption = False,
) -> None:
    """Means, success rate, agreement and each rater's consistency: StereoKG's table 3."""
    from folkgraph.rating.report import study_report

    results = study_report(open_workspace(workspace), study, kind)
    raters = "people" if results["kind"] == "person" else "models"
    say(f"Study {results['study']}, rated by {raters}. Intervals are 95%.")
    if as_json:
        print_json(results)
    else:
        _print_report(results)


@group.command()
def close(
    study: Annotated[int | None, _study("the newest")] = None,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    as_json: JsonOption = False,
) -> None:
    """End a study's links, and show its ratings to the server's visitors. Until then only you see them."""
    from folkgraph.rating.studies import close_study

    closed = close_study(open_workspace(workspace), study)
    say(f"Study {closed.number} is closed. Its ratings are now shown to all who may read the graph.")
    if as_json:
        print_json({"study": closed.number})


@group.command()
def studies(workspace: WorkspaceOption = DEFAULT_WORKSPACE, as_json: JsonOption = False) -> None:
    """List the studies, who rates them under which pseudonym, and how far each has come."""
    from folkgraph.rating.studies import list_studies

    found = list_studies(open_workspace(workspace))
    if as_json:
        print_json([asdict(study) for study in found])
    elif found:
        parts = ("name", "rater", "kind", "rated")
        rows = (
            [study.study, study.rubric, study.items, study.open, *map(rater.get, parts)]
            for study in found
            for rater in study.raters or [{}]
        )
        print_table(["study", "of", "items", "open", "rater", "pseudonym", "kind", "rated"], rows)
    else:
        say("There is no study yet: draw one with folkgraph rate sample.")


def _print_report(results: dict[str, Any]) -> None:
    """The paper's table 3 turned on its side, so that the intervals fit a terminal."""
    from folkgraph.rating.report import STRATA

    samples = {name: results[name] for name in (*chain(*STRATA.values()), "all") if name in results}
    agreement = results["agreement"]
    rows = [["items", *(str(sample["items"]) for sample in samples.values())]]
    for scale in agreement:
        means = (_estimate(one["means"][scale], one["intervals"][scale], ".2f") for one in samples.values())
        rows.append([scale, *means])
    if "success_rate" in results["all"]:
        rates = (_estimate(one["success_rate"], one["success_interval"], ".1%") for one in samples.values())
        rows.append(["success", *rates])
    print_table(["", *samples], rows)
    if len(results["raters"]) > 1:
        rows = [
            [scale, *(value and round(value, 2) for value in of.values())] for scale, of in agreement.items()
        ]
        print_table(["", "observed agreement", "Krippendorff's α, nominal", "α, interval metric"], rows)
    print_table(list(results["raters"][0]), [list(rater.values()) for rater in results["raters"]])


def _estimate(value: float | None, interval: tuple[float, float], form: str) -> str:
    return "" if value is None else f"{value:{form}} ({interval[0]:{form}}–{interval[1]:{form}})"
