"""`splits results`, `explain` and `delete`."""

import sys
import textwrap
from dataclasses import asdict
from typing import Annotated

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
from folkgraph.cli.sandbox.shared import (
    EVIDENCE,
    MaxQ,
    Plot,
    json_lines,
    open_sandbox,
    print_results,
    records,
)

commands = typer.Typer()

_TERMS_SHOWN = 20


@commands.command()
def results(
    max_q: MaxQ = 0.05,
    share: Annotated[
        float, typer.Option(min=0, max=1, help="The least trivial share of those to keep.")
    ] = 0.3,
    everything: Annotated[bool, typer.Option("--all", help="List every hypothesis, unfiltered.")] = False,
    limit: Annotated[int, typer.Option(min=1, help="The most rows in the table; JSON has them all.")] = 50,
    plot: Plot = None,
    overwrite: OverwriteOption = False,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    as_json: JsonOption = False,
) -> None:
    """Filter the tested hypotheses in two stages: supported by the data, then not trivial."""
    from folkgraph.splits.reports.results import promising, supported

    with open_sandbox(workspace) as sandbox:
        tested = sandbox.results()
    if plot:
        from folkgraph.splits import plots

        plots.save(plots.lift_against_triviality(tested, max_q, share), plot, overwrite)
    kept = promising(tested, max_q, share)
    listed = tested if everything else kept
    if as_json:
        sys.stdout.write(json_lines(records(listed)))
        return
    if tested.empty:
        say("No hypothesis has been tested yet. Run `folkgraph splits test`, or `splits propose --test`.")
        return
    if not listed.empty:
        print_results(listed.head(limit))
    passed = len(supported(tested, max_q))
    say(f"Tested: {len(tested):,}. Supported: {passed:,}. Among the least trivial: {len(kept):,}. {EVIDENCE}")


@commands.command()
def explain(
    id: Annotated[str, typer.Argument(help="A hypothesis's id, or the start of it.")],
    examples: Annotated[int, typer.Option(min=0, max=100, help="How many posts to show.")] = 5,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    as_json: JsonOption = False,
) -> None:
    """Show what drives one result: its terms, example posts, and its most prolific author's share."""
    from folkgraph.splits.reports import explanation
    from folkgraph.workspace.hypotheses import caption

    found = explanation.explain(open_workspace(workspace), id, examples)
    if as_json:
        print_json(asdict(found))
        return
    result = found.hypothesis
    cuts = [(f"{cut}%", lift, result["p_values"][cut]) for cut, lift in result["lifts"].items()]
    print_table(["Top", "Lift", "p, by posts"], cuts)
    terms = [(use.term, use.share, 100 * use.target_rate, 100 * use.contrast_rate) for use in found.terms]
    print_table(
        ["Term", "Share of the score", "% of target's posts", "% of contrast's"], terms[:_TERMS_SHOWN]
    )
    if found.examples:
        print_table(["Examples"], [[textwrap.shorten(text, 400, placeholder="…")] for text in found.examples])
    say(f"{caption(result)} By authors, p = {result['author_p_value']:.2g} and q = {result['q_value']:.2g}.")
    if found.authors:
        say(
            f"Authors of the target's posts in the top 0.5%: {found.authors:,}. "
            f"The most prolific wrote {found.top_author_share:.0%} of them."
        )
    say(EVIDENCE)


@commands.command()
def delete(
    ids: Annotated[list[str], typer.Argument(help="The hypotheses' ids, or the starts of them.")],
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    as_json: JsonOption = False,
) -> None:
    """Delete saved hypotheses. The others of their batches keep their q."""
    with open_sandbox(workspace) as sandbox:
        deleted = sandbox.delete(ids)
    if as_json:
        print_json(records(deleted))
    else:
        print_results(deleted, "Deleted")
