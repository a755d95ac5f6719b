"""The commands that fetch posts from live services."""

from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from folkgraph.cli.common import (
    DEFAULT_WORKSPACE,
    JsonOption,
    WorkspaceOption,
    open_workspace,
    print_json,
    say,
    show_progress,
)

if TYPE_CHECKING:
    from folkgraph.ingest.live.service import Service

commands = typer.Typer()
group = typer.Typer(help="Search Reddit or X for posts about the entities.", no_args_is_help=True)
commands.add_typer(group, name="mine")

EntityOption = Annotated[list[str] | None, typer.Option(help="Only this entity or kind. May be repeated.")]
LimitOption = Annotated[
    int | None, typer.Option(min=1, help="Stop after about this many posts; the next run goes on from there.")
]


@group.command()
def reddit(
    entity: EntityOption = None,
    subreddit: Annotated[
        list[str] | None, typer.Option(help="Search here, and not in each entity's own. May be repeated.")
    ] = None,
    limit: LimitOption = None,
    as_json: JsonOption = False,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
) -> None:
    """Search each entity's subreddits. Needs REDDIT_CLIENT_ID and REDDIT_CLIENT_SECRET."""
    from folkgraph.ingest.live.reddit import Reddit

    _mine(Reddit(subreddit or ()), workspace, entity, limit, as_json)


@group.command()
def x(
    entity: EntityOption = None,
    limit: LimitOption = None,
    as_json: JsonOption = False,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
) -> None:
    """Search the last seven days of X, which charges for what is read. Needs X_BEARER_TOKEN."""
    from folkgraph.ingest.live.x import X

    _mine(X(), workspace, entity, limit, as_json)


def _mine(
    service: "Service", folder: Path, names: list[str] | None, limit: int | None, as_json: bool
) -> None:
    from dataclasses import asdict

    from folkgraph.cli.ingest import print_outcome
    from folkgraph.groups.catalogue import expand, resolve_entities
    from folkgraph.ingest.live.miner import Miner
    from folkgraph.ingest.pipeline import build

    ws = open_workspace(folder)
    entities = {entity.id: entity for entity in resolve_entities(ws.settings.entities)}
    ids = [id for name in names for id in expand(name, entities)] if names else entities
    with closing(service), show_progress() as progress:
        mined = Miner(ws, service, say, progress).mine((entities[id] for id in ids), limit)
        outcome = build(ws, progress)
    say(f"Fetched {mined.fetched:,} posts." + ("" if mined.complete else " Run again to fetch the rest."))
    if as_json:
        print_json(asdict(outcome) | asdict(mined))
    else:
        print_outcome(outcome, as_json)
