"""Taking JSON records out of the pages, threads and exports that wrap them."""

from collections.abc import Iterable, Iterator
from typing import Any

from folkgraph.ingest.sources.formats import ENVELOPES, Envelope
from folkgraph.ingest.sources.telegram import is_chat, message_record

_LISTS = (
    *("data", "results", "items", "records", "feed", "threads"),
    *("posts", "comments", "submissions", "tweets", "statuses", "messages"),
)
_OWN_TEXT = ("text", "body", "selftext", "content", "full_text")
_MARKED = {envelope.mark.partition(".")[0] for envelope in ENVELOPES}


def unwrap(values: Iterable[Any]) -> Iterator[Any]:
    for value in values:
        waiting = [value]
        while waiting:
            inner = contents(value := waiting.pop())
            if inner is None:
                yield value
            else:
                waiting += reversed(inner)


def contents(value: Any) -> list[Any] | None:
    """What a wrapper holds, or None for a record."""
    if not isinstance(value, dict):
        return value if isinstance(value, list) else None
    if not _MARKED.isdisjoint(value):
        for envelope in ENVELOPES:
            if _at(value, envelope.mark):
                return _opened(value, envelope)
    match value:
        case {"kind": "Listing", "data": {"children": list(children)}}:
            return children
        case {"kind": "t1" | "t3", "data": dict(post)}:
            replies = post.get("replies")
            return [post | {"replies": None}, *([replies] if isinstance(replies, dict) else [])]
        case {"kind": str(), "data": dict()} | {"meta": {"result_count": 0}}:
            return []  # Reddit's "more comments", or an empty page from X
        case {"data": list() | dict(), "includes": {"users": list()}} | {
            "data": list(),
            "meta": {"result_count": _},
        }:
            return _tweets(value)
        case {"messages": list(messages)} if is_chat(value):
            return [message_record(message, value) for message in messages]
        case _ if not any(key in value for key in _OWN_TEXT):
            lists = [value[key] for key in _LISTS if isinstance(value.get(key), list)]
            return lists or ([value["data"]] if isinstance(value.get("data"), dict) else None)
    return None


def rows_within(document: Any) -> list[Any] | None:
    """The records of a file that is one object of no known kind, or None if it is a record itself.

    >>> rows_within({"text": {"0": "a", "1": "b"}})
    [{'text': 'a'}, {'text': 'b'}]
    """
    if not isinstance(document, dict) or any(isinstance(document.get(key), str) for key in _OWN_TEXT):
        return None
    values = list(document.values())
    if values and all(isinstance(value, dict) for value in values):
        if all(key.isdecimal() for value in values for key in value):  # as pandas writes a table
            return [{name: column.get(row) for name, column in document.items()} for row in values[0]]
        if all(key.isdecimal() for key in document) or (values[1:] and values[0].keys() == values[1].keys()):
            return values  # each under its id
    lists = [value for value in values if isinstance(value, list) and value and isinstance(value[0], dict)]
    return max(lists, key=len, default=None)


def _opened(wrapper: dict[str, Any], envelope: Envelope) -> list[Any]:
    carried = {name: found[0] for name, path in envelope.carry.items() if (found := _at(wrapper, path))}
    itself = {key: value for key, value in wrapper.items() if key != envelope.mark}
    inside = (_at(wrapper, path) if path != "." else [itself] for path in envelope.inside.split())
    return [record | carried if isinstance(record, dict) else record for record in unwrap(inside)]


def _at(value: Any, path: str) -> list[Any]:
    found = [value]
    for key in path.split("."):
        objects = (each for each in found if isinstance(each, dict))
        found = [inner for each in objects for inner in (each.values() if key == "*" else [each.get(key)])]
    return [each for each in found if each is not None]


def _tweets(page: dict[str, Any]) -> list[Any]:
    """X's second API lists the authors apart from the posts."""
    users = _at(page, "includes.users")
    authors = {str(user.get("id")): user for user in unwrap(users) if isinstance(user, dict)}
    return [
        {"author": authors.get(str(tweet.get("author_id"))), "id_str": tweet.get("id")} | tweet
        if isinstance(tweet, dict)
        else tweet
        for tweet in unwrap([page["data"]])
    ]
