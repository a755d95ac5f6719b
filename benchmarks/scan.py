"""Scanning a zstd dump for the posts that name an entity."""

import io
import json
import re
import tempfile
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import islice
from pathlib import Path

import pyarrow.parquet as pq
import zstandard

from benchmarks.harness import Comparison, timed
from folkgraph.groups.catalogue import catalogue
from folkgraph.groups.matching import Groups, groups_of
from folkgraph.ingest.sources.scan import scan
from folkgraph.schema.settings.root import Settings

#: Whether a post's text names a group.
Matcher = Callable[[str], object]


def run(data: Path, scale: float) -> list[Comparison]:
    lines = list(islice(_lines(data / "reddit_college" / "comments.ndjson.zst"), int(600_000 * scale)))
    ten = groups_of(Settings.model_validate({"entities": {"base": "stereokg"}}))
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        narrow = _dump(folder / "narrow.zst", lines)
        wide = _dump(folder / "wide.zst", _widened(lines, data))
        few = _dump(folder / "few.zst", lines[: len(lines) // 12])
        _scan(few, ten, folder)  # imports are no part of either side's time
        return [
            *_compare("of 8 fields", narrow, ten, folder),
            *_compare("with all the fields of a 2024 dump", wide, ten, folder),
            *_compare(f"for {len(catalogue())} entities", few, Groups(catalogue().values()), folder),
        ]


def _compare(what: str, dump: Path, groups: Groups, folder: Path) -> Iterator[Comparison]:
    seconds, read = timed(lambda: _scan(dump, groups, folder), repeats=3)
    ids = pq.read_table(folder / "out" / "posts.parquet")["id"].to_pylist()
    ours = {id.removeprefix("reddit:t1_") for id in ids}
    for name, matches in _matchers(groups).items():
        baseline_seconds, theirs = timed(partial(_baseline, dump, matches))
        check = f"{len(ours):,} posts against {len(theirs):,}; {len(ours & theirs):,} in both"
        baseline = f"zstandard, json.loads and {name}"
        yield Comparison(f"Scan {read:,} comments {what}", baseline, seconds, baseline_seconds, 10, check)


def _scan(dump: Path, groups: Groups, folder: Path) -> int:
    return scan(dump, folder / "out", pattern=groups.pattern, key=b"benchmark").posts


def _baseline(dump: Path, matches: Matcher) -> set[str]:
    """It only finds the posts: no census, no pseudonyms, nothing written."""
    return {post["id"] for post in map(json.loads, _lines(dump)) if matches(post["body"])}


def _matchers(groups: Groups) -> dict[str, Matcher]:
    """The usual way to ignore case, and the way of somebody who has profiled `re`."""
    aliases = sorted({alias.rstrip(".") for entity in groups.entities for alias in entity.aliases})
    words = "|".join(re.escape(alias.lower()) for alias in aliases if len(alias) > 2)
    acronyms = "|".join(alias for alias in aliases if len(alias) <= 2)
    any_case = re.compile(rf"\b(?:{words}|(?-i:{acronyms}))\b", re.IGNORECASE)
    lower, upper = re.compile(rf"\b(?:{words})\b"), re.compile(rf"\b(?:{acronyms})\b")
    return {
        "re.IGNORECASE": any_case.search,
        "re on lower-cased text": lambda text: lower.search(text.lower()) or upper.search(text),
    }


def _lines(dump: Path) -> Iterator[str]:
    with dump.open("rb") as file:
        reader = zstandard.ZstdDecompressor(max_window_size=2**31).stream_reader(file)
        yield from io.TextIOWrapper(reader, encoding="utf-8")


def _widened(lines: list[str], data: Path) -> Iterator[str]:
    """The sample's comments have 8 fields, and a real dump's about 70."""
    with (data / "formats" / "pushshift_arctic_shift_comments_mixed_years.ndjson").open() as file:
        rest = json.loads(file.readline())
    return (json.dumps(rest | json.loads(line)) + "\n" for line in lines)


def _dump(path: Path, lines: Iterable[str]) -> Path:
    with zstandard.open(path, "wt", encoding="utf-8") as file:
        file.writelines(lines)
    return path
