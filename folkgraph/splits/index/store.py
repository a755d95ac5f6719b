"""The splits of a workspace: rows of the ledger that name folders of segments."""

import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal
from unicodedata import normalize

from folkgraph.schema.errors import FolkgraphError, unknown
from folkgraph.schema.identifiers import digest
from folkgraph.splits.hypotheses.split_pair import Authors, SplitPair
from folkgraph.splits.index.segment import Segment
from folkgraph.workspace.files import remove, remove_unfinished, scratch_folder
from folkgraph.workspace.workspace import Workspace

#: As a contrast: every other demographic that has the topic.
OTHERS = "*"

Origin = Literal["import", "build"]


@dataclass(frozen=True)
class Split:
    """The posts of one demographic on one topic."""

    demographic: str
    topic: str
    origin: Origin
    posts: int
    authors: int
    segments: tuple[str, ...]


def comparable(name: str) -> str:
    """Names that differ only in how they were typed are one name."""
    return " ".join(normalize("NFKC", name).casefold().split()).removesuffix(".")


def known_name(kind: str, name: str, known: Iterable[str]) -> str:
    """The known name that the user means."""
    spellings = {comparable(each): each for each in known}
    if comparable(name) not in spellings:
        raise unknown(kind, name, spellings)
    return spellings[comparable(name)]


def index_folder(ws: Workspace) -> Path:
    return ws.root / "splits" / "index"


class Splits:
    """The splits as they were when this was made."""

    def __init__(self, ws: Workspace) -> None:
        self._folder = index_folder(ws)
        with ws.ledger.read() as db:
            rows = db.execute("SELECT * FROM splits ORDER BY topic, demographic").fetchall()
        self.all = [replace(Split(**row), segments=tuple(json.loads(row["segments"]))) for row in rows]
        self.topics: dict[str, dict[str, Split]] = {}
        for split in self.all:
            self.topics.setdefault(split.topic, {})[split.demographic] = split
        self.demographics = sorted({split.demographic for split in self.all})

    def names(self, target: str, contrast: str, topic: str) -> tuple[str, str, str]:
        """A comparison's names as the splits spell them, or an error that says why it cannot be made."""
        self._require_some()
        topic = known_name("topic", topic, self.topics)
        target = known_name("demographic", target, self.demographics)
        contrast = (
            OTHERS if contrast.strip() == OTHERS else known_name("demographic", contrast, self.demographics)
        )
        if target == contrast:
            raise FolkgraphError(f"{target!r} cannot be contrasted with itself")
        if missing := {target, contrast} - {OTHERS, *self.topics[topic]}:
            raise FolkgraphError(f"{min(missing)!r} has no posts on the topic {topic!r}")
        if len(self.topics[topic]) == 1:
            raise FolkgraphError(f"only {target!r} has posts on the topic {topic!r}")
        return target, contrast, topic

    def select(self, demographic: str | None, topic: str | None) -> list[Split]:
        """The splits with the names given; None stands for any."""
        whose = (
            [known_name("demographic", demographic, self.demographics)] if demographic else self.demographics
        )
        about = [known_name("topic", topic, self.topics)] if topic else self.topics
        return [split for split in self.all if split.demographic in whose and split.topic in about]

    def comparisons(self, target: str | None, contrast: str, topic: str | None) -> list[tuple[str, str, str]]:
        """Every comparison that can be made with the names given."""
        self._require_some()
        if target and topic:
            return [self.names(target, contrast, topic)]
        contrast = contrast if contrast == OTHERS else known_name("demographic", contrast, self.demographics)
        wanted = [(split.demographic, contrast, split.topic) for split in self.select(target, topic)]
        if not (possible := [names for names in wanted if names[0] != contrast and all(self.sides(*names))]):
            raise FolkgraphError("no topic has posts of both the target and the contrast")
        return possible

    def sides(self, target: str, contrast: str, topic: str) -> tuple[list[str], list[str]]:
        """The segments of the target and of the contrast; none for a split that does not exist."""
        splits = self.topics.get(topic, {})
        others = [name for name in splits if name != target] if contrast == OTHERS else [contrast]
        ours, theirs = (
            [segment for name in names if name in splits for segment in splits[name].segments]
            for names in ([target], others)
        )
        return ours, theirs

    def version(self, target: str, contrast: str, topic: str) -> str:
        """Changes when the posts of a comparison do."""
        return digest(*self.sides(target, contrast, topic))

    def pair(self, target: str, contrast: str, topic: str, authors: Authors = "all") -> SplitPair:
        ours, theirs = (
            [Segment(self._folder / name) for name in side] for side in self.sides(target, contrast, topic)
        )
        return SplitPair(ours, theirs, authors)

    def _require_some(self) -> None:
        if not self.all:
            raise FolkgraphError("this workspace has no splits: run `splits import` or `splits build` first")


@contextmanager
def changing_splits(ws: Workspace) -> Iterator[Path]:
    """One change at a time, with a scratch folder. Afterwards, no unused segment is left.

    Tests go on meanwhile: they hold the lock `splits`, which a change takes only to commit.
    """
    with ws.lock("splits-change"):
        index_folder(ws).mkdir(parents=True, exist_ok=True)
        try:
            with scratch_folder(ws.root / "splits") as scratch:
                yield scratch
        finally:
            used = {name for split in Splits(ws).all for name in split.segments}
            for folder in ws.written("splits/index"):
                if folder.name not in used:
                    remove(folder)
            for folder in (ws.root / "splits", index_folder(ws), *ws.root.glob("splits/dumps/*/*")):
                remove_unfinished(folder)


def replace_splits(ws: Workspace, old: Iterable[Split], new: Iterable[Split]) -> None:
    """One commit makes the change visible. The caller is inside `changing_splits`."""
    with ws.lock("splits"), ws.ledger.write() as db:
        db.executemany(
            "DELETE FROM splits WHERE demographic = :demographic AND topic = :topic", map(vars, old)
        )
        db.executemany(
            "INSERT INTO splits VALUES (:demographic, :topic, :origin, :posts, :authors, :segments)",
            (vars(split) | {"segments": json.dumps(split.segments)} for split in new),
        )
