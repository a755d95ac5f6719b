"""Scanning files in one call, and the records that the tests write."""

import json
import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import pyarrow.parquet as pq

from folkgraph.ingest.sources.choice import ColumnChoice
from folkgraph.ingest.sources.identity.gather import gather_posts
from folkgraph.ingest.sources.scan import ScanReport, scan
from folkgraph.workspace.engine import engine

KEY = b"a key for tests"
TEXT = "Germans love bread."
COMMENT = {
    "id": "c4ke1",
    "author": "Crumb_Fan",
    "subreddit": "Baking",
    "created_utc": 1_600_000_000,
    "body": TEXT,
    "link_id": "t3_l0af",
}
_SHOWN = ["id", "platform", "community", "author", "created", "url", "text"]


@dataclass
class Scanned:
    report: ScanReport
    stored: list[dict]
    counted: int  # records that count among the posts scanned

    @property
    def posts(self):
        return [{name: post[name] for name in _SHOWN} for post in self.stored]

    def __getitem__(self, column):
        return [post[column] for post in self.stored]


def scanned(path, content=None, *, pattern="", max_bytes=None, **columns):
    if content is not None:
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    with tempfile.TemporaryDirectory() as name:
        out = Path(name)
        report = scan(
            path, out, pattern=pattern, key=KEY, columns=ColumnChoice(**columns), max_bytes=max_bytes
        )
        posts = pq.read_table(out / "posts.parquet").to_pylist()
        others = sum(pq.read_metadata(out / f"{name}.parquet").num_rows for name in ("dropped", "census"))
    assert report.posts == len(posts) + sum(report.dropped.values())
    return Scanned(report, posts, len(posts) + others)


@dataclass
class Gathered:
    posts: list[dict]
    dropped: Counter
    counted: int

    def __getitem__(self, column):
        return [post[column] for post in self.posts]


class Parts:
    """Files that are read into parts, as a workspace would hold them."""

    def __init__(self, folder):
        self.folder, self.parts, self.tombstones = folder, [], (set(), set())

    def add(self, content, name=None, **columns):
        part = self.folder / f"part{len(self.parts)}"
        (path := self.folder / (name or f"{part.name}.{'json' if content[0] in '[{' else 'csv'}")).write_text(
            content
        )
        scan(path, part, pattern="germans", key=KEY, columns=ColumnChoice(**columns))
        self.parts.append(part)
        return self

    def gathered(self):
        with engine(self.folder) as db:
            dropped = gather_posts(db, self.parts, self.tombstones, "germans")
            rows = db.sql("FROM posts JOIN (SELECT DISTINCT * FROM post_texts) USING (key) ORDER BY text, id")
            posts = rows.to_arrow_table().to_pylist()
            (counted,) = db.execute("SELECT sum(posts) FROM census").fetchone()
        assert len({post["id"] for post in posts}) == len(posts)
        return Gathered(posts, +dropped, counted)


def lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)
