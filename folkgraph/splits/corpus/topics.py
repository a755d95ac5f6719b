"""Topics and their keywords, as users write them."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from folkgraph.english.tokens import search_words
from folkgraph.schema.errors import FolkgraphError
from folkgraph.splits.index.store import comparable
from folkgraph.splits.user_json import Terms, UserObject, json_object

#: Model-written, and broad enough for most communities to fill some of them.
DEFAULT_TOPICS = Path(__file__).with_name("topics.json")
#: The keywords of a topic that holds all that the members wrote. It needs no model, and has the most power.
ALL_POSTS = ("*",)


class _Topic(UserObject):
    keywords: Terms


def read_topics(source: Path | str | Mapping[str, Any] | None) -> dict[str, tuple[str, ...]]:
    """Each topic's keywords. Topics may be grouped in categories, as in the SPLITS! authors' file."""
    source = DEFAULT_TOPICS if source is None else source
    where = "topics" if isinstance(source, Mapping) else str(source)
    shape = '{"Cooking": ["recipe", "slow cooker"]}'
    topics: dict[str, tuple[str, ...]] = {}
    for name, keywords in _entries(
        source if isinstance(source, Mapping) else json_object(Path(source), shape)
    ):
        if comparable(name) in {"", *map(comparable, topics)}:
            raise FolkgraphError(f"{where}: the topic's name {name!r} is empty or is given twice")
        topics[name.strip()] = _Topic.read({"keywords": keywords}, f"{where}: {name}").keywords
        if topics[name.strip()] != ALL_POSTS and not any(map(search_words, topics[name.strip()])):
            raise FolkgraphError(f"{where}: the topic {name!r} has no keywords")
    if not topics:
        raise FolkgraphError(f"{where}: expected topics with keywords, such as {shape}")
    return topics


def _entries(written: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
    for name, value in written.items():
        if not isinstance(value, Mapping):
            yield name, value
        elif lists := [terms for field, terms in value.items() if comparable(field) == "keywords"]:
            yield from ((name, terms) for terms in lists)
        else:
            yield from _entries(value)
