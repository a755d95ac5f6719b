"""From raw dumps to splits: `splits seeds`, `topics`, `validate` and `build`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from folkgraph.cli.common import (
    DEFAULT_WORKSPACE,
    AlwaysJsonOption,
    JsonOption,
    OverwriteOption,
    SchedulerOption,
    WorkspaceOption,
    print_json,
    say,
)
from folkgraph.cli.sandbox.shared import Plot, open_sandbox, print_frame, records
from folkgraph.schema.errors import FolkgraphError

if TYPE_CHECKING:
    import pandas as pd

commands = typer.Typer()

_POWER = (
    "A true lift as large as the detectable one is found four times in five, in a batch of ten hypotheses. "
    "Where few authors write most posts, it takes more."
)

Dumps = Annotated[list[Path], typer.Argument(help="Files or folders of posts, with authors and subreddits.")]


@commands.command()
def seeds(
    dumps: Dumps,
    seed: Annotated[list[str], typer.Option(help="A subreddit of the demographic. May be repeated.")],
    top: Annotated[int, typer.Option(min=1, help="How many to suggest.")] = 20,
    save_as: Annotated[
        str | None, typer.Option(metavar="NAME", help="Add the seeds to this demographic in the file.")
    ] = None,
    review: Annotated[
        bool, typer.Option("--review", help="Ask whether to save each suggestion too.")
    ] = False,
    demographics: Annotated[Path, typer.Option(metavar="FILE", help="Where to save.")] = Path(
        "demographics.json"
    ),
    scheduler: SchedulerOption = None,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    as_json: JsonOption = False,
) -> None:
    """Suggest more seed subreddits for a demographic, by the overlap of their users."""
    from folkgraph.splits.corpus.seeds import accept_seeds

    if review and not save_as:
        raise FolkgraphError("--review needs --save-as, the name of the demographic")
    with open_sandbox(workspace, scheduler) as sandbox:
        found = sandbox.seeds(dumps, seed).head(top)
    if as_json:
        print_json(records(found))
    else:
        print_frame(found)
    if not save_as:
        say("Accept those that almost only the demographic uses: add --save-as NAME --review.")
        return
    accepted = [name for name in found["subreddit"] if review and typer.confirm(f"Add {name!r}?", err=True)]
    accept_seeds(demographics, save_as, [*seed, *accepted])
    say(f"Saved in {demographics}." + " Run again with the new seeds to find more." * bool(accepted))


@commands.command("topics")
def list_topics(
    categories: Annotated[
        list[str] | None, typer.Argument(help="Such as Sports. Without any, the default topics are printed.")
    ] = None,
    count: Annotated[int, typer.Option(min=1, max=100, help="The most topics in each category.")] = 10,
    _: AlwaysJsonOption = True,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
) -> None:
    """Have a language model propose topics and keywords, as the JSON that `splits build` reads."""
    with open_sandbox(workspace) as sandbox:
        found = sandbox.topics(categories or (), count)
    print_json(found)


@commands.command()
def validate(
    dumps: Dumps,
    demographics: Annotated[
        Path | None,
        typer.Option(metavar="FILE", show_default="the paper's six", help="The demographics, as JSON."),
    ] = None,
    plot: Plot = None,
    overwrite: OverwriteOption = False,
    scheduler: SchedulerOption = None,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    as_json: JsonOption = False,
) -> None:
    """Check group-ness against what users say of themselves, and suggest a threshold."""
    if plot:
        from folkgraph.splits import plots

        plots.check_destination(plot, overwrite)
    with open_sandbox(workspace, scheduler) as sandbox:
        found = sandbox.validate(dumps, demographics)
    if plot:
        plots.save(plots.curves(found), plot, overwrite)
    if as_json:
        print_json({name: records(frame) for name, frame in vars(found).items()})
    else:
        for name, curve in found.curves[found.curves["percentile"] % 10 == 0].groupby(
            "demographic", sort=False
        ):
            title = f"{name} (users, and their posts per 1,000)"
            print_frame(curve.drop(columns=["demographic", "share_read"]), title)
            if (share := curve["share_read"].min()) < 1:
                say(f"The judge read a random {share:.0%} of those who write a phrase (`validated_users`).")
        _print_members(found.demographics, found.overlap)
    _warn_of_absent_seeds(found.demographics)
    for row in records(found.demographics):
        if row["suggested"] is None:
            say(f"warning: the curves of {row['demographic']} do not separate: outsiders, or few users")
        else:
            say(f'The curves of {row["demographic"]} separate best at "percentile": {row["suggested"]}.')


@commands.command()
def build(
    dumps: Dumps,
    topics: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", show_default="those of `splits topics`", help="The topics' keywords, as JSON."
        ),
    ] = None,
    demographics: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            show_default="the paper's, or else the largest subreddits",
            help="The demographics, as JSON.",
        ),
    ] = None,
    topic: Annotated[list[str] | None, typer.Option(help="Only this topic. May be repeated.")] = None,
    scheduler: SchedulerOption = None,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    as_json: JsonOption = False,
) -> None:
    """Find each demographic's members, collect their posts, and split them by topic."""
    with open_sandbox(workspace, scheduler) as sandbox:
        built = sandbox.build(dumps, topics, demographics, topic or ())
    if as_json:
        print_json({name: records(frame) for name, frame in vars(built).items()})
    else:
        _print_members(built.demographics, built.overlap)
        print_frame(built.splits, "Splits")
    _warn_of_absent_seeds(built.demographics)
    kept = built.splits["dropped"].isna().groupby(built.splits["topic"]).any()
    if not kept.all():
        fewest = sandbox.ws.settings.splits.min_posts
        advice = (
            f"two splits of {fewest:,} posts. Add dumps or keywords, or lower `min_posts` under [splits] in "
            f"{sandbox.ws.settings_file}; what the models have read is not read again"
        )
        if not kept.any():
            raise FolkgraphError(f"no topic has {advice}")
        say(f"warning: {(~kept).sum()} of {len(kept)} topics do not have {advice}.")
    say(_POWER)
    if blind := built.splits[built.splits["dropped"].isna()]["detectable_lift"].isna().sum():
        say(f'{blind} splits are too small to show any lift. The topic "Everything": ["*"] has most power.')


def _print_members(demographics: "pd.DataFrame", overlap: "pd.DataFrame") -> None:
    print_frame(demographics.drop(columns=["absent_seeds", "suggested"], errors="ignore"), "Demographics")
    if len(overlap):
        print_frame(overlap, "Members in common")


def _warn_of_absent_seeds(demographics: "pd.DataFrame") -> None:
    for row in records(demographics):
        if row["absent_seeds"]:
            say(f"warning: no dump has these seeds of {row['demographic']}: {', '.join(row['absent_seeds'])}")
