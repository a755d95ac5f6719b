"""Running a service's searches to their ends, so that an interrupted run goes on where it stopped."""

import json
import time
from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from folkgraph.ingest.live.service import Bookmark, BusyError, ClosedError, Page, Search, Service
from folkgraph.ingest.pipeline import keep_posts
from folkgraph.schema.entities import Entity
from folkgraph.schema.errors import FolkgraphError
from folkgraph.schema.progress import Progress, silent
from folkgraph.workspace.workspace import Workspace

_TRIES = 8
_LONGEST_WAIT = 3600
_SAVE_POSTS, _SAVE_SECONDS = 5_000, 30


@dataclass
class Mined:
    """What one run fetched, and what it could not."""

    fetched: int = 0
    skipped: dict[str, str] = field(default_factory=dict)  # communities, each with the reason
    capped: list[str] = field(default_factory=list)  # searches that may have older results
    complete: bool = False


class Miner:
    def __init__(
        self, ws: Workspace, service: Service, notify: Callable[[str], None], progress: Progress = silent
    ) -> None:
        self._ws, self._service, self._notify, self._progress = ws, service, notify, progress
        self._mined = Mined()
        self._posts: list[dict[str, Any]] = []
        self._saved_at = time.monotonic()
        self._changed: set[str] = set()
        with ws.ledger.read() as ledger:
            rows = ledger.execute("SELECT search, bookmark FROM mining")
            self._bookmarks = {search: Bookmark(**json.loads(bookmark)) for search, bookmark in rows}

    def mine(self, entities: Iterable[Entity], limit: int | None = None) -> Mined:
        """Store the posts for the next build. With a `limit`, stop at the page that reaches it."""
        waiting = deque(
            dict.fromkeys(search for entity in entities for search in self._service.searches(entity))
        )
        done: list[Search] = []
        try:
            while waiting and (limit is None or self._mined.fetched < limit):
                self._progress(f"Searching {self._service.name}", len(done), len(done) + len(waiting))
                search = waiting[0]
                if self._bookmark(search).finished or search.community in self._mined.skipped:
                    done.append(waiting.popleft())
                    waiting.extendleft(self._narrower(search))
                else:
                    self._turn_page(search)
            self._mined.complete = not waiting
            for search in done if self._mined.complete else ():
                bookmark = self._bookmark(search)
                if bookmark.finished:  # the next run asks only for what is newer
                    self._move(search, Bookmark(since=max(bookmark.since, bookmark.newest)))
        finally:
            self._save()
        return self._mined

    def _turn_page(self, search: Search) -> None:
        bookmark = self._bookmark(search)
        try:
            page = self._fetch(search, bookmark)
        except ClosedError as reason:
            self._mined.skipped[str(search.community)] = str(reason)
            self._notify(f"skipped {search.community}: {reason}")
            return
        self._posts += page.posts
        self._mined.fetched += len(page.posts)
        turned = replace(
            bookmark, newest=max(bookmark.newest, page.newest), seen=bookmark.seen + len(page.posts)
        )
        self._move(search, replace(turned, token=page.token, finished=page.token in (None, bookmark.token)))
        if len(self._posts) >= _SAVE_POSTS or time.monotonic() - self._saved_at > _SAVE_SECONDS:
            self._save()

    def _narrower(self, search: Search) -> list[Search]:
        """A search that hit the cap is made again phrase by phrase, since each then has a cap of its own."""
        if self._service.cap is None or self._bookmark(search).seen < self._service.cap:
            return []
        if len(search.phrases) > 1:
            return [Search((phrase,), search.community) for phrase in search.phrases]
        self._mined.capped.append(name := f"{search.phrases[0]} in {search.community}")
        self._notify(f"{name} reached {self._service.name}'s cap on results; dumps hold the older posts")
        return []

    def _fetch(self, search: Search, bookmark: Bookmark) -> Page:
        tries = 0
        while True:
            try:
                return self._service.fetch(search, bookmark)
            except BusyError as busy:
                tries += 1
                if tries == _TRIES:
                    raise FolkgraphError(f"{busy}; run the command again later to go on from here") from None
                # Together, the doublings outlast Reddit's window of ten minutes.
                seconds = min(busy.seconds or 5 * 2 ** (tries - 1), _LONGEST_WAIT)
                self._save()
                self._notify(f"{busy}; waiting {seconds:,.0f} s")
                time.sleep(seconds)

    def _key(self, search: Search) -> str:
        return json.dumps([self._service.name, search.community, *search.phrases])

    def _bookmark(self, search: Search) -> Bookmark:
        return self._bookmarks.get(self._key(search), Bookmark())

    def _move(self, search: Search, bookmark: Bookmark) -> None:
        self._bookmarks[self._key(search)] = bookmark
        self._changed.add(self._key(search))

    def _save(self) -> None:
        """Posts first: after a kill between the two, pages are fetched again, and none is missed."""
        if self._posts:
            with self._ws.using_parts(), self._ws.scratch() as folder:
                file = folder / f"{self._service.name.lower()}-search"
                file.write_text("".join(json.dumps(post) + "\n" for post in self._posts), encoding="utf-8")
                keep_posts(self._ws, [file])
        rows = [(key, json.dumps(asdict(self._bookmarks[key]))) for key in self._changed]
        with self._ws.ledger.write() as ledger:
            ledger.executemany("INSERT OR REPLACE INTO mining VALUES (?, ?)", rows)
        self._posts, self._changed, self._saved_at = [], set(), time.monotonic()
