"""The options that choose claims, for every command that takes them."""

from collections.abc import Callable
from enum import StrEnum
from typing import Annotated, Any

import typer

from folkgraph.cli.option_groups import with_options

#: A filter in the shape of GraphQL's ClaimWhere; None chooses every claim.
Where = dict[str, Any] | None


class Sentiment(StrEnum):
    negative = "negative"
    neutral = "neutral"
    positive = "positive"


class Derivation(StrEnum):
    singleton = "singleton"
    cluster = "cluster"


class Mode(StrEnum):
    presupposed = "presupposed"
    asserted = "asserted"
    imported = "imported"


def _option(help: str, *names: str, **details: Any) -> Any:
    return typer.Option(*names, help=help, rich_help_panel="Filters", case_sensitive=False, **details)


def claim_filter(
    entity: Annotated[
        list[str] | None, _option("About this entity; repeat for several.", "--entity", "-e", metavar="ID")
    ] = None,
    predicate: Annotated[
        list[str] | None,
        _option("With this verb, in any form or polarity.", "--predicate", "-p", metavar="VERB"),
    ] = None,
    sentiment: Annotated[
        list[Sentiment] | None, _option("negative, neutral or positive.", metavar="MOOD")
    ] = None,
    negated: Annotated[bool | None, _option("Only denials, or none.", "--negated/--affirmed")] = None,
    min_support: Annotated[
        int | None, _option("Made by at least this many posts.", min=0, max=10**9, metavar="N")
    ] = None,
    min_authors: Annotated[
        int | None, _option("Made by at least this many authors.", min=0, max=10**9, metavar="N")
    ] = None,
    derivation: Annotated[
        Derivation | None, _option("singleton (one post) or cluster.", metavar="KIND")
    ] = None,
    text: Annotated[str | None, _option("With these words in its sentence.", metavar="WORDS")] = None,
    community: Annotated[
        list[str] | None, _option("Made in this community, such as a subreddit.", metavar="NAME")
    ] = None,
    since: Annotated[
        str | None, _option("Made in or after 2016, 2016-03 or 2016-03-31.", metavar="DATE")
    ] = None,
    until: Annotated[
        str | None, _option("Made in or before this year, month or day.", metavar="DATE")
    ] = None,
    mode: Annotated[
        Mode | None, _option("presupposed (by a question), asserted or imported.", metavar="MODE")
    ] = None,
    where: Annotated[
        str | None, _option("Any other filter, as GraphQL's ClaimWhere.", metavar="FILTER")
    ] = None,
) -> Where:
    from folkgraph.graph.query.periods import period

    tests: dict[str, dict[str, Any]] = {
        "entity": _any_of(entity),
        "predicate": _any_of(predicate),
        "sentiment": _any_of(sentiment),
        "negated": {"eq": negated},
        "support": {"gte": min_support},
        "authors": {"gte": min_authors},
        "derivation": {"eq": derivation and derivation.value},
        "text": {"hasWords": text},
        "community": _any_of([name.removeprefix("/").removeprefix("r/") for name in community or ()]),
        "created": {"gte": period(since)[0] if since else None, "lt": period(until)[1] if until else None},
        "mode": {"eq": mode and mode.value},
    }
    chosen: dict[str, Any] = {
        name: given
        for name, operands in tests.items()
        if (given := {operator: value for operator, value in operands.items() if value is not None})
    }
    if where:
        from folkgraph.api.graphql.schema import read_where

        other = read_where("Claim", where)
        return chosen | {"AND": [other]} if chosen else other
    return chosen or None


def with_claim_filters(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the options of `claim_filter` in place of its parameter `where`."""
    return with_options(command, "where", claim_filter)


def _any_of(values: list[Any] | None) -> dict[str, Any]:
    names = [str(value) for value in values or ()]
    return {"eq": names[0]} if len(names) == 1 else {"in": names or None}
