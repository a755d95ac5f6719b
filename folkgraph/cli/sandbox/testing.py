"""`splits propose`, `test`, `proportions` and `case-study`."""

import sys
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from folkgraph.cli.common import DEFAULT_WORKSPACE, JsonOption, WorkspaceOption, print_json, print_table, say
from folkgraph.cli.filters import Where, with_claim_filters
from folkgraph.cli.sandbox.shared import EVIDENCE, Contrast, json_lines, open_sandbox, print_results, records
from folkgraph.schema.errors import FolkgraphError

commands = typer.Typer()

_ROWS_SHOWN = 50


@commands.command()
@with_claim_filters
def propose(
    where: Where,
    source: Annotated[
        Literal["data", "graph", "model"],
        typer.Argument(help="The splits' own words, the graph's findings, or a language model."),
    ] = "data",
    target: Annotated[
        str | None, typer.Option(show_default="each", help="The demographic in question.")
    ] = None,
    contrast: Contrast = "*",
    topic: Annotated[str | None, typer.Option(show_default="each", help="The topic.")] = None,
    count: Annotated[int, typer.Option(min=1, max=1000, help="The most for each target and topic.")] = 10,
    context: Annotated[
        Literal["target", "pair", "topic", "full", "creative"], typer.Option(help="What the model is told.")
    ] = "full",
    paper: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A paper's text, whose findings the model is to use.")
    ] = None,
    function_words: Annotated[
        bool, typer.Option("--function-words", help='Let the data propose words such as "the" too.')
    ] = False,
    screen: Annotated[
        bool,
        typer.Option(
            help="Choose the graph's or the model's themes by half of the authors, for the rest to test."
        ),
    ] = True,
    test: Annotated[bool, typer.Option("--test", help="Test them at once, and print the results.")] = False,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    as_json: JsonOption = False,
) -> None:
    """Propose hypotheses, as the JSON lines that `splits test` reads."""
    with open_sandbox(workspace) as sandbox:
        found = sandbox.propose(
            source,
            target=target,
            contrast=contrast,
            topic=topic,
            count=count,
            context=context,
            paper=paper,
            where=where,
            function_words=function_words,
            screen=screen,
        )
        if found.empty:
            raise FolkgraphError(f"the {source} gave no lexicon for these splits")
        results = sandbox.test(found) if test else found
    if test and not as_json:
        print_results(results.sort_values("q_value", kind="stable").head(_ROWS_SHOWN))
        say(EVIDENCE)
    else:
        sys.stdout.write(json_lines(records(results)))


@commands.command("test")
def test_hypotheses(
    file: Annotated[
        Path, typer.Argument(help="JSON lines of target, contrast, topic and lexicon; - to pipe them.")
    ],
    save: Annotated[bool, typer.Option(help="Keep the results, and put them in the graph.")] = True,
    triviality: Annotated[bool, typer.Option(help="Score triviality, which needs a model.")] = True,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    as_json: JsonOption = False,
) -> None:
    """Test a batch of hypotheses: lift, significance and triviality."""
    from folkgraph.splits.reports.results import at_each_cut, promising, supported

    with open_sandbox(workspace) as sandbox:
        results = sandbox.test(file, save=save, triviality=triviality)
    if as_json:
        lines = [
            {name: at_each_cut(row, name) for name in ("lift", "p_value")}
            | {name: row[name] for name in ("q_value", "triviality", "matches")}
            for row in records(results)
        ]
        sys.stdout.write(json_lines(lines))
        return
    kept = promising(results)
    if len(results) <= _ROWS_SHOWN:
        print_results(results, "Lift and p are at 0.5%; q counts authors, where they are known")
    elif not kept.empty:
        print_results(kept.head(_ROWS_SHOWN), "The least trivial of those that the data supports")
    say(f"Tested: {len(results):,}. Supported at q < 0.05: {len(supported(results)):,}. {EVIDENCE}")
    for caution in sandbox.cautions(results):
        say(caution)


@commands.command()
def proportions(
    lexicon: Annotated[list[str], typer.Argument(help="Words and phrases, as arguments or with commas.")],
    target: Annotated[str, typer.Option(help="The demographic expected to use them.")],
    topic: Annotated[
        list[str], typer.Option(help="Repeat it to test code-switching, from the first to later ones.")
    ],
    contrast: Contrast = "*",
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    as_json: JsonOption = False,
) -> None:
    """Compare the share of posts that use a lexicon, between demographics and between topics."""
    with open_sandbox(workspace) as sandbox:
        tests = records(sandbox.proportions(",".join(lexicon), target, topic, contrast))
    if as_json:
        print_json(tests)
        return
    _print_proportions(tests)
    say(f"These tests take posts as independent; `splits test` counts authors. {EVIDENCE}")


@commands.command("case-study")
def case_study(
    lexicon: Annotated[Path, typer.Argument(help="A file of words and phrases, by lines or with commas.")],
    target: Annotated[str, typer.Option(help="The demographic expected to use them.")],
    topic: Annotated[
        list[str], typer.Option(help="Repeat it to test code-switching, from the first to later ones.")
    ],
    save: Annotated[bool, typer.Option(help="Keep the lifts, and put them in the graph.")] = True,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    as_json: JsonOption = False,
) -> None:
    """Study a lexicon of your own: its shares, code-switching, and its lift over each other demographic."""
    with open_sandbox(workspace) as sandbox:
        found = sandbox.case_study(lexicon, target, topic, save)
    if as_json:
        print_json({name: records(frame) for name, frame in vars(found).items()})
        return
    _print_proportions(records(found.proportions))
    print_results(found.lifts, "Lift and p are at 0.5%; q counts authors, where they are known")
    say(EVIDENCE)


def _print_proportions(tests: list[dict[str, Any]]) -> None:
    use = "{demographic} on {topic}: {share:.2%} of {posts:,}"
    rows = ([use.format(**row), use.replace("{", "{other_").format(**row), row["p_value"]] for row in tests)
    print_table(["Does this split use them", "more than this one?", "p"], rows)
