"""X's recent search (API v2), which reaches back seven days."""

import os
import time
from collections.abc import Iterator

import httpx2

from folkgraph.ingest.live.phrases import any_of, phrases
from folkgraph.ingest.live.service import Bookmark, BusyError, Page, Search, credential, header_number
from folkgraph.schema.entities import Entity
from folkgraph.schema.errors import FolkgraphError

_HOW = "create an app with access to search at https://developer.x.com, and set X_BEARER_TOKEN to its token"
#: Authors are not expanded: X would charge for each, and their numbers are enough for a pseudonym.
_FIELDS = {"max_results": "100", "tweet.fields": "created_at,author_id,note_tweet,referenced_tweets"}
_REACH_SECONDS = 7 * 86_400 - 600
_FIRST_ID_MILLISECONDS = 1_288_834_974_657


class X:
    name = "X"
    cap: int | None = None

    def __init__(self) -> None:
        token = credential("X_BEARER_TOKEN", _HOW)
        self._client = httpx2.Client(
            base_url=os.environ.get("FOLKGRAPH_X_URL") or "https://api.x.com",
            headers={"Authorization": f"Bearer {token}"},
            timeout=30,
        )

    def searches(self, entity: Entity) -> Iterator[Search]:
        return (Search(tuple(some)) for some in phrases(entity))

    def fetch(self, search: Search, bookmark: Bookmark) -> Page:
        query = {"query": f"({any_of(search.phrases)}) -is:retweet lang:en"} | _FIELDS
        if _is_within_reach(bookmark.since):  # X refuses an older id
            query["since_id"] = str(bookmark.since)
        if bookmark.token:
            query["next_token"] = bookmark.token
        try:
            response = self._client.get("/2/tweets/search/recent", params=query)
            if response.status_code != 200:
                raise _failure(response)
            reply = response.json()
            posts = [tweet | {"id_str": tweet["id"]} for tweet in reply.get("data", [])]
            # A page may be empty and still have one after it.
            return Page(
                posts,
                max((int(post["id_str"]) for post in posts), default=0),
                reply["meta"].get("next_token"),
            )
        except (httpx2.HTTPError, ValueError, KeyError, AttributeError, TypeError):
            raise BusyError("X cannot be reached, or its reply cannot be read") from None

    def close(self) -> None:
        self._client.close()


def _is_within_reach(id: int) -> bool:
    """The upper bits of an id are the time of posting."""
    return time.time() - ((id >> 22) + _FIRST_ID_MILLISECONDS) / 1000 < _REACH_SECONDS


def _failure(response: httpx2.Response) -> Exception:
    status = response.status_code
    if status == 402 or "usage-capped" in response.text:
        return FolkgraphError("the X app has used up its monthly posts or its credit")
    if status == 429:
        reset = header_number(response.headers, "x-rate-limit-reset")
        return BusyError("X's rate limit was reached", reset and max(reset - time.time(), 0) + 1)
    if status == 408 or status >= 500:
        return BusyError(f"X answered {status}")
    if status in (401, 403):
        return FolkgraphError(f"X refused the token, or the app may not search: {_HOW}")
    return FolkgraphError(f"X answered {status} to a search: {response.text[:300]}")
