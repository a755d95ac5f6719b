"""Reddit's search, through PRAW. It finds submissions only: Reddit's API cannot search comments."""

import os
import re
from collections.abc import Iterator, Sequence
from importlib.metadata import version
from typing import Any
from urllib.parse import quote

import praw
import prawcore

from folkgraph.ingest.live.phrases import any_of, phrases
from folkgraph.ingest.live.service import (
    Bookmark,
    BusyError,
    ClosedError,
    Page,
    Search,
    credential,
    header_number,
)
from folkgraph.schema.entities import Entity
from folkgraph.schema.errors import FolkgraphError

#: Searched for a group that has no subreddits of its own.
GENERAL_SUBREDDITS = ("AskReddit", "NoStupidQuestions", "TooAfraidToAsk", "explainlikeimfive")

_FIELDS = ("id", "title", "selftext", "author", "subreddit", "created_utc", "permalink")
_HOW = (
    "ask Reddit for API access, create a 'script' app at https://www.reddit.com/prefs/apps, and set "
    "REDDIT_CLIENT_ID and REDDIT_CLIENT_SECRET"
)
_CLOSED = {
    301: "it has moved",
    302: "it does not exist",
    403: "it is private",
    404: "it is banned or gone",
    451: "it is blocked",
}


class Reddit:
    name = "Reddit"
    #: Reddit documents 1,000 results a listing, but searches are known to end at 220 to 250.
    cap: int | None = 220

    def __init__(self, subreddits: Sequence[str] = ()) -> None:
        self._subreddits = subreddits
        address = os.environ.get("FOLKGRAPH_REDDIT_URL")
        addresses: dict[str, Any] = {"oauth_url": address, "reddit_url": address} if address else {}
        self._client = praw.Reddit(
            client_id=credential("REDDIT_CLIENT_ID", _HOW),
            client_secret=credential("REDDIT_CLIENT_SECRET", _HOW),
            user_agent=os.environ.get("REDDIT_USER_AGENT") or f"python:folkgraph:v{version('folkgraph')}",
            check_for_updates=False,
            **addresses,
        )
        self._client.read_only = True

    def searches(self, entity: Entity) -> Iterator[Search]:
        for subreddit in self._subreddits or entity.subreddits or GENERAL_SUBREDDITS:
            name = re.sub(r"^.*\br/", "", subreddit).strip("/ ")  # also from a link
            yield from (Search(tuple(some), f"r/{name}") for some in phrases(entity))

    def fetch(self, search: Search, bookmark: Bookmark) -> Page:
        query = {"q": any_of(search.phrases), "restrict_sr": "on", "sort": "new", "t": "all", "limit": "100"}
        if bookmark.token:
            query |= {"after": bookmark.token, "count": str(bookmark.seen)}
        try:
            reply: Any = self._client.request(
                method="GET", path=f"{quote(str(search.community))}/search/", params=dict(query)
            )
            found = [child["data"] for child in reply["data"]["children"] if child["kind"] == "t3"]
            times = [int(post["created_utc"]) for post in found]
            token = reply["data"]["after"]
        except (prawcore.RequestException, prawcore.BadJSON, KeyError, TypeError, ValueError):
            raise BusyError("Reddit cannot be reached, or its reply cannot be read") from None
        except prawcore.ResponseException as error:
            raise _failure(error.response) from None
        except praw.exceptions.PRAWException as error:
            raise FolkgraphError(f"Reddit refused the search: {error}") from None
        except prawcore.OAuthException:
            raise FolkgraphError(f"Reddit refused the credentials: {_HOW}") from None
        # A post of the very second where the last run ended may be new, so that second is read again.
        posts = [
            {field: post.get(field) for field in _FIELDS}
            for post, time in zip(found, times, strict=True)
            if time >= bookmark.since
        ]
        return Page(posts, max(times, default=0), token if len(posts) == len(found) else None)

    def close(self) -> None:
        self._client.__exit__()


def _failure(response: Any) -> Exception:
    status, headers = response.status_code, response.headers
    if status == 429:
        seconds = header_number(headers, "retry-after") or header_number(headers, "x-ratelimit-reset")
        return BusyError("Reddit's rate limit was reached", seconds)
    if status == 408 or status >= 500:
        return BusyError(f"Reddit answered {status}")
    # A closed community is explained in JSON. A web page is the answer to a client that is not let in at all.
    if status == 403 and "html" in headers.get("content-type", ""):
        return FolkgraphError("Reddit blocks this client: try another REDDIT_USER_AGENT, or another network")
    if status in _CLOSED and "access_token" not in response.url:
        return ClosedError("it is quarantined" if '"quarantined"' in response.text else _CLOSED[status])
    if status in (401, 403):
        return FolkgraphError(f"Reddit refused the credentials: {_HOW}")
    return FolkgraphError(f"Reddit answered {status} to a search")
