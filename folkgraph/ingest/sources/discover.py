"""Finding the files of posts among the paths that a user names."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from folkgraph.ingest.sources.choice import ColumnChoice
from folkgraph.ingest.sources.convokit import CONVERSATIONS, CORPUS_FILES, UTTERANCES
from folkgraph.ingest.sources.opening import CONTAINER_SUFFIXES, JSON_SUFFIXES, TABLE_SUFFIXES, open_records
from folkgraph.ingest.sources.records import plain_name
from folkgraph.ingest.sources.streams import PACKED_SUFFIXES, InputFile
from folkgraph.ingest.sources.x_archive import POST_FILES
from folkgraph.schema.errors import FolkgraphError

_SUFFIXES = (*JSON_SUFFIXES, *TABLE_SUFFIXES, *CONTAINER_SUFFIXES, *PACKED_SUFFIXES, ".txt")
_NOT_POSTS = (".", "~$", "__macosx", "readme", "license", "licence")
#: Columns that tell an export, a corpus and a rating sheet. Read as posts, claims would support themselves.
_OUR_OWN = ({"predicate", "graph"}, {"trait", "graph"}, {"claim", "split", "graph"}, {"item", "coh", "cr1"})


def source_files(paths: Iterable[Path]) -> list[Path]:
    """Each source once, in order: files as named, and those of a known extension under a folder.

    A ConvoKit corpus is one source, its folder, also where its files are named one by one.
    """
    sources: dict[Path, Path] = {}
    for path in paths:
        if not path.exists():
            raise FolkgraphError(f"{path}: no such file or folder")
        found = list(_walk(path, set())) if path.is_dir() else [path]
        if not found:
            raise FolkgraphError(f"{path}: the folder holds no file of posts ({', '.join(_SUFFIXES)})")
        for file in found:
            source = file.parent if file.name in CORPUS_FILES and _is_corpus(file.parent) else file
            sources.setdefault(source.resolve(), source)
    return [sources[place] for place in sorted(sources)]


def _is_corpus(folder: Path) -> bool:
    return (folder / CONVERSATIONS).is_file() and any((folder / name).is_file() for name in UTTERANCES)


def _walk(folder: Path, seen: set[Path]) -> Iterator[Path]:
    is_workspace = (folder / "ledger.sqlite").exists()
    is_dataset = (folder / "croissant.json").exists() and (folder / "graph.ttl").exists()
    if is_workspace or is_dataset or folder.resolve() in seen:  # links can make a circle
        return
    seen.add(folder.resolve())
    # The rest of an X archive is its owner's private messages, likes and media.
    archive = [
        file
        for data in (folder, folder / "data")
        for file in data.glob("*.js")
        if POST_FILES.fullmatch(file.name)
    ]
    if archive and (archive[0].parent / "manifest.js").exists():
        yield from archive
        return
    for path in folder.iterdir():
        if path.name.lower().startswith(_NOT_POSTS):
            continue
        if path.is_dir():
            yield from _walk(path, seen)
        elif path in archive or (path.suffix.lower() in _SUFFIXES and not _is_our_own(path)):
            yield path


def _is_our_own(file: Path) -> bool:
    if file.suffix.lower() in PACKED_SUFFIXES:
        return False
    try:
        names = set(map(plain_name, open_records(InputFile(file), ColumnChoice()).names))
    except FolkgraphError:
        return False  # reading it will say what is wrong
    return any(columns <= names for columns in _OUR_OWN)
