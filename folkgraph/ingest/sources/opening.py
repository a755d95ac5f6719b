"""Telling a file's format. Its content decides wherever it can, since standard input has no name."""

import codecs
import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path, PurePosixPath

import pyarrow as pa

from folkgraph.ingest.sources.choice import ColumnChoice
from folkgraph.ingest.sources.columns import recognises
from folkgraph.ingest.sources.convokit import CONVERSATIONS, UTTERANCES, open_corpus
from folkgraph.ingest.sources.delimited import SEPARATORS, Dialect
from folkgraph.ingest.sources.json_records import is_json, open_json
from folkgraph.ingest.sources.records import Records, numbered, plain_name
from folkgraph.ingest.sources.refusals import refuse_code, refuse_other_formats
from folkgraph.ingest.sources.sheets import open_sheet
from folkgraph.ingest.sources.streams import InputFile
from folkgraph.ingest.sources.x_archive import POST_FILES, is_archive, open_archive
from folkgraph.schema.errors import FolkgraphError

JSON_SUFFIXES = (".ndjson", ".jsonl", ".json")
TABLE_SUFFIXES = (".csv", ".tsv", ".tab")
CONTAINER_SUFFIXES = (".parquet", ".pq", ".xlsx", ".zip")


def open_records(source: InputFile, columns: ColumnChoice) -> Records:
    source = replace(source, encoding=_encoding(columns.encoding or "utf-8"))
    if source.path.is_dir():
        if corpus := _corpus(_files_in(source.path, source)):
            return corpus
        raise source.error("the folder is not a ConvoKit corpus")
    magic = source.magic()
    if magic.startswith(b"PK\x03\x04"):
        return _open_zip(source, columns)
    if magic.startswith(b"PAR1"):
        return _open_table(source, columns)
    if magic and source.suffix in CONTAINER_SUFFIXES:
        raise source.error(f"it is not a {source.suffix} file, whatever its name says")
    return _open_text(source, columns)


def _encoding(name: str) -> str:
    try:
        " ".encode(name)  # unlike a lookup, this refuses codecs that are not for text
        return codecs.lookup(name).name
    except (LookupError, ValueError):
        raise FolkgraphError(f"--encoding: {name!r} is no encoding; try cp1252 or utf-16") from None


def _files_in(folder: Path, like: InputFile) -> dict[str, InputFile]:
    return {file.name: replace(like, path=file) for file in folder.iterdir()}


def _open_table(source: InputFile, columns: ColumnChoice) -> Records:
    place = int(columns.text) - 1 if columns.text and columns.text.isdecimal() else None
    return open_sheet(source, recognises(columns), text_place=place)


def _corpus(files: dict[str, InputFile]) -> Records | None:
    names = [name for name in UTTERANCES if name in files]
    return open_corpus(files[names[0]], files.get(CONVERSATIONS)) if names else None


def _open_zip(source: InputFile, columns: ColumnChoice) -> Records:
    with source.errors(), zipfile.ZipFile(source.path) as archive:
        if any(member.flag_bits & 1 for member in archive.infolist()):
            raise source.error("the zip file is encrypted; unpack it first")
        members = [name for name in archive.namelist() if not name.endswith("/") and "__MACOSX" not in name]
    if "[Content_Types].xml" in members:
        return _open_table(source, columns)
    names = [PurePosixPath(member).name for member in members]
    files = {name: replace(source, member=member) for name, member in zip(names, members, strict=True)}
    if sum(name in UTTERANCES for name in names) == 1 and (corpus := _corpus(files)):
        return corpus
    if posts := [files[name] for name in sorted(files) if POST_FILES.fullmatch(name)]:
        return open_archive(posts, files)
    if "mimetype" in members:
        raise source.error("it is an OpenDocument file; save its table as CSV or xlsx")
    if len(members) != 1:
        raise source.error("the zip file holds several files; unpack it, and ingest the folder")
    return _open_text(files[names[0]], columns)


def _open_text(source: InputFile, columns: ColumnChoice) -> Records:
    head = source.head()
    if is_archive(head):
        return open_archive([source], {} if source.member else _files_in(source.path.parent, source))
    refuse_other_formats(source, head)
    if source.suffix in JSON_SUFFIXES or (is_json(head) and source.suffix not in TABLE_SUFFIXES):
        return open_json(source, head)
    if (
        source.suffix in TABLE_SUFFIXES
        or columns.text
        or columns.keep
        or _is_table(source.decode(head), columns)
    ):
        return _open_table(source, columns)
    refuse_code(source, head)
    return Records(["text"], lambda fields: _plain_lines(source, fields), "line")


def _is_table(head: str, columns: ColumnChoice) -> bool:
    """Prose has commas too, but not a row of names above rows of the same width."""
    known = recognises(columns)
    for separator in SEPARATORS:
        rows = [row for row in islice(Dialect(separator).rows(head), 40) if any(row)]
        for place, row in enumerate(rows[:5]):
            below = rows[place + 1 :]
            alike = sum(len(other) == len(row) for other in below)
            if len(row) > 1 and below and alike >= 0.8 * len(below):
                names = all(len(cell.split()) <= 2 for cell in row)
                if separator == "\t" or (names and (place == 0 or any(known(plain_name(c)) for c in row))):
                    return True
    return False


def _plain_lines(source: InputFile, fields: Sequence[str]) -> Iterator[pa.Table]:
    done = 0
    for text in source.texts():
        lines = text.replace("\r\n", "\n").replace("\r", "\n").removesuffix("\n").split("\n")
        yield numbered(range(done + 1, done + 1 + len(lines)), [lines for _ in fields])
        done += len(lines)
