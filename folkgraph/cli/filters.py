"""The options that choose claims, for every command that takes them."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Annotated, Any, cast

import typer

from folkgraph.cli.option_groups import with_options
from folkgraph.filters import Filters, where_of

#: A filter in the shape of GraphQL's ClaimWhere; None chooses every claim.
Where = dict[str, Any] | None


def _option(help: str, *names: str, **details: Any) -> Any:
    return typer.Option(*names, help=help, rich_help_panel="Filters", **details)


def claim_filters(
    entity: Annotated[
        list[str] | None, _option("About this entity; repeat for several.", "--entity", "-e", metavar="ID")
    ] = None,
    group: Annotated[
        list[str] | None,
        _option("About people who are in this group and each other one named.", metavar="ID"),
    ] = None,
    predicate: Annotated[
        list[str] | None,
        _option("With this verb, in any form or polarity.", "--predicate", "-p", metavar="VERB"),
    ] = None,
    sentiment: Annotated[list[str] | None, _option("negative, neutral or positive.", metavar="MOOD")] = None,
    scope: Annotated[list[str] | None, _option("people, culture or state.", metavar="KIND")] = None,
    trait: Annotated[
        list[str] | None, _option("Expressing this trait, on either side.", metavar="ID")
    ] = None,
    min_harm: Annotated[float | None, _option("At least so offensive.", min=0, max=1, metavar="X")] = None,
    max_harm: Annotated[float | None, _option("At most so offensive.", min=0, max=1, metavar="X")] = None,
    negated: Annotated[bool | None, _option("Only denials, or none.", "--negated/--affirmed")] = None,
    min_voices: Annotated[
        int | None, _option("Made by at least this many independent voices.", min=0, max=10**9, metavar="N")
    ] = None,
    min_support: Annotated[
        int | None, _option("Made by at least this many posts.", min=0, max=10**9, metavar="N")
    ] = None,
    min_authors: Annotated[
        int | None, _option("Made by at least this many authors.", min=0, max=10**9, metavar="N")
    ] = None,
    derivation: Annotated[str | None, _option("singleton (one post) or cluster.", metavar="KIND")] = None,
    text: Annotated[str | None, _option("With these words in its sentence.", metavar="WORDS")] = None,
    community: Annotated[
        list[str] | None, _option("Made in this community, such as a subreddit.", metavar="NAME")
    ] = None,
    platform: Annotated[list[str] | None, _option("Made on this platform.", metavar="NAME")] = None,
    source_: Annotated[  # `splits propose` has an argument named source
        list[str] | None, _option("Found in the source of this name.", "--source", metavar="NAME")
    ] = None,
    column: Annotated[
        list[str] | None, _option("Made where a kept column passes: label=hate, score>=0.5.", metavar="TEST")
    ] = None,
    since: Annotated[
        str | None, _option("Made in or after 2016, 2016-03 or 2016-03-31.", metavar="DATE")
    ] = None,
    until: Annotated[
        str | None, _option("Made in or before this year, month or day.", metavar="DATE")
    ] = None,
    mode: Annotated[
        str | None, _option("presupposed (by a question), asserted or imported.", metavar="MODE")
    ] = None,
    where: Annotated[
        str | None, _option("Any other filter, as GraphQL's ClaimWhere.", metavar="FILTER")
    ] = None,
) -> Filters:
    return cast(Filters, {name.rstrip("_"): value for name, value in locals().items()})


def with_claim_filters(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the options of `claim_filters`, in place of its parameter `filters` or `where`."""
    if "filters" in inspect.signature(command).parameters:
        return with_options(command, "filters", claim_filters)
    return with_options(
        command, "where", wraps(claim_filters)(lambda **given: where_of(claim_filters(**given)))
    )
