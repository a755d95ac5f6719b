"""The archive of an X account: scripts that each assign one JSON array, in a folder or a zip file."""

import html
import re
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from typing import Any

from folkgraph.ingest.sources.json_records import json_values, open_documents
from folkgraph.ingest.sources.records import Records
from folkgraph.ingest.sources.streams import InputFile

#: The names of the archive's files that hold the account's posts.
POST_FILES = re.compile(r"(?:deleted-|community-)?tweets?(?:-part\d+)?\.js")

_ASSIGNMENT = re.compile(r"\s*window\.YTD\.(\w+)\.part\d+\s*=")
_BETWEEN_RECORDS = re.compile(r"[\s\[\],;]*")


def is_archive(head: bytes) -> bool:
    return head.lstrip().startswith(b"window.YTD.")


def open_archive(files: Sequence[InputFile], beside: Mapping[str, InputFile]) -> Records:
    """The posts of some of an archive's files. Their author and long texts are in the files `beside` them."""
    accounts = _entries(beside["account.js"], "account") if "account.js" in beside else ()
    author = next(({"username": it.get("username"), "author_id": it.get("accountId")} for it in accounts), {})
    notes = list(_entries(beside["note-tweet.js"], "noteTweet")) if "note-tweet.js" in beside else []
    long_texts = {_second(note.get("createdAt")): note.get("core", {}).get("text") for note in notes}

    def tweets() -> Iterator[dict[str, Any]]:
        for file in files:
            for tweet in _entries(file, "tweet"):
                yield author | tweet | _long_text(tweet, long_texts)

    return open_documents(files[0], tweets)


def _entries(file: InputFile, kind: str) -> Iterator[dict[str, Any]]:
    assignment = _ASSIGNMENT.match(file.head()[:200].decode(errors="replace"))
    if not assignment or (
        kind == "tweet" and not re.fullmatch("(deleted_|community_)?tweets?", assignment[1])
    ):
        raise file.error("this part of an X archive holds none of the account's posts; ingest its tweets.js")
    marks = {"deleted_at": True} if assignment[1].startswith("deleted") else {}
    for entry in json_values(file, _BETWEEN_RECORDS, opening=assignment[0].lstrip()):
        if isinstance(entry, dict) and isinstance(record := entry.get(kind, entry), dict):
            yield record | marks


def _long_text(tweet: dict[str, Any], long_texts: Mapping[str, Any]) -> dict[str, Any]:
    """A long text does not give its post's id, but it has the same time and the same start."""
    text = long_texts.get(_second(tweet.get("created_at"))) if long_texts else None
    start = html.unescape(re.sub(r"^(?:@\w+ )+", "", str(tweet.get("full_text"))))[:10]
    return {"note_tweet": {"text": text}} if isinstance(text, str) and start in text else {}


def _second(time: object) -> str:
    try:
        return datetime.strptime(str(time), "%a %b %d %H:%M:%S %z %Y").isoformat()[:19]
    except ValueError:  # it is ISO 8601 already
        return str(time)[:19]
