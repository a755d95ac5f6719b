"""Scanning a file in one call, and the records that the tests write."""

import json
import tempfile
from dataclasses import dataclass
from pathlib import Path

import pyarrow.parquet as pq

from folkgraph.ingest.sources.choice import ColumnChoice
from folkgraph.ingest.sources.scan import ScanReport, scan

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


@dataclass
class Scanned:
    report: ScanReport
    posts: list[dict]
    census: list[dict]

    def __getitem__(self, column):
        return [post[column] for post in self.posts]


def scanned(path, content=None, *, pattern="", max_bytes=None, **columns):
    if content is not None:
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    with tempfile.TemporaryDirectory() as name:
        out = Path(name)
        report = scan(
            path, out, pattern=pattern, key=KEY, columns=ColumnChoice(**columns), max_bytes=max_bytes
        )
        posts, census = (pq.read_table(out / f"{name}.parquet").to_pylist() for name in ("posts", "census"))
    for post in posts:
        post.pop("source"), post.pop("row_id")
    assert report.posts == len(posts) + sum(report.dropped.values())
    return Scanned(report, posts, census)


def lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)
