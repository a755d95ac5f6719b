"""JSON: one record a line, arrays of any length, and the pages that APIs wrap records in."""

import codecs
import json
import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain, islice
from typing import Any

import numpy as np
import orjson
import pyarrow as pa
from numpy.typing import NDArray

from folkgraph.ingest.sources.envelopes import contents, rows_within, unwrap
from folkgraph.ingest.sources.records import Records, numbered
from folkgraph.ingest.sources.streams import BLOCK_BYTES, InputFile
from folkgraph.ingest.sources.telegram import CHAT_OPENING, is_chat, message_record

_SAMPLE = 200
_ARRAY = re.compile(rb"\s*\[\s*[\[\]{]")
_BETWEEN_RECORDS = re.compile(r"[\s\[\],]*")
_DEPTH = 6


def is_json(head: bytes) -> bool:
    return bool(_ARRAY.match(head) or re.match(rb'\s*\{\s*"', head) or _objects(head, 5))


def open_json(source: InputFile, head: bytes) -> Records:
    opening = CHAT_OPENING.match(head[:2000].decode(errors="replace").lstrip())
    if opening and is_chat(chat := _loaded(f"{opening[0]}[]}}".encode()) or {}):
        # A chat is one object of any size, so its messages are read as they come.
        messages = partial(json_values, source, _BETWEEN_RECORDS, opening[0])
        return open_documents(source, lambda: (message_record(message, chat) for message in messages()))
    lines = [] if _ARRAY.match(head) else _objects(head, _SAMPLE)
    if not lines and not is_json(head):
        raise source.error("it is not JSON: no line holds an object")
    if not lines or len(head.strip().split(b"\n", 1)) == 1:
        return open_documents(source, lambda: unwrap(json_values(source, _BETWEEN_RECORDS)))
    if any(contents(line) is not None for line in lines):
        return _records(
            source, list(islice(unwrap(lines), _SAMPLE)), lambda: _batches(_pages(source)), "line"
        )
    return _records(source, lines, lambda: _lines(source), "line")


def open_documents(source: InputFile, documents: Callable[[], Iterable[Any]]) -> Records:
    """Records that Python has had to parse."""
    sample = list(islice(documents(), _SAMPLE))
    if len(sample) == 1 and (rows := rows_within(sample[0])):
        return open_documents(source, lambda: unwrap(rows))
    return _records(source, sample, lambda: _batches(enumerate(map(_dumped, documents()), 1)), "record")


def _records(
    source: InputFile, sample: list[Any], read: Callable[[], Iterator[pa.Table]], unit: str
) -> Records:
    if not sample:
        raise source.error("it holds no posts")
    pointers = {
        ".".join(path): "".join("/" + key.replace("~", "~0").replace("/", "~1") for key in path)
        for path in dict.fromkeys(path for record in sample for path in _leaves(record))
    }
    return Records(list(pointers), lambda _: read(), unit, pointers)


def json_values(source: InputFile, between: re.Pattern[str], opening: str = "") -> Iterator[Any]:
    """The values in a stream of JSON, one at a time, skipping its `opening` and what lies `between` them."""
    decoder, blocks = json.JSONDecoder(), _decoded(source)
    text, start, lines, depth = next(blocks, "").lstrip().removeprefix(opening), 0, 0, 0
    while True:
        gap = between.match(text, start)
        assert gap, "it matches the empty text"
        start, depth = gap.end(), depth + gap[0].count("[") - gap[0].count("]")
        if opening and "]" in gap[0] and not depth:  # the list that was opened has ended
            return
        try:
            value, start = decoder.raw_decode(text, start)
        except (RecursionError, ValueError) as error:
            if not isinstance(error, json.JSONDecodeError):
                raise source.error("its JSON is nested too deeply, or holds too long a number") from None
            # More text can mend only a string that is still open, or the last few characters.
            if len(text[error.pos :].strip()) > 12 and not error.msg.startswith("Unterminated"):
                raise source.error(f"line {lines + error.lineno} is not valid JSON: {error.msg}") from None
            lines += text.count("\n", 0, start)
            text, start = text[start:], 0
            source.check_line(len(text))
            if more := "".join(islice(blocks, 1 + len(text) // BLOCK_BYTES)):
                text += more
            elif text or depth:
                raise source.error("the file is truncated, or its end is not valid JSON") from None
            else:
                return
        else:
            yield value


def _decoded(source: InputFile) -> Iterator[str]:
    """Not by lines, since a whole array is often written on one."""
    try:
        yield from codecs.iterdecode(source.chunks(), "utf-8")
    except UnicodeDecodeError:
        raise source.encoding_error("it is truncated, or not UTF-8", "cp1252") from None


def _objects(head: bytes, limit: int) -> list[Any]:
    """The first lines that are each a whole object. The indented ones of a document do not count."""
    lines = head.split(b"\n", limit)[:limit]
    if lines[0].strip() == b"{" or lines[0].rstrip().endswith(b"["):
        return []
    return [value for line in lines if isinstance(value := _loaded(line), dict)]


def _loaded(line: bytes) -> Any:
    try:
        return orjson.loads(line)
    except orjson.JSONDecodeError:
        return None


def _dumped(record: Any) -> bytes:
    try:
        return orjson.dumps(record)
    except orjson.JSONEncodeError:
        return b"null"


def _leaves(value: Any, path: tuple[str, ...] = ()) -> Iterator[tuple[str, ...]]:
    if isinstance(value, dict) and len(path) < _DEPTH:
        for key, inner in value.items():
            yield from _leaves(inner, (*path, key))
    elif isinstance(value, list) and value and len(path) == 1:
        yield from _leaves(value[0], (*path, "0"))
    elif path and not isinstance(value, dict | list):
        yield path


def _lines(source: InputFile) -> Iterator[pa.Table]:
    """Each line as an Arrow string that points into its block, so that nothing is decoded."""
    done = 0
    for data, ends in _whole_lines(source):
        offsets = np.concatenate([[0], ends]).astype(np.int32)
        lines = pa.StringArray.from_buffers(len(ends), pa.py_buffer(offsets), data)
        table = numbered(np.arange(done + 1, done + 1 + len(ends)), [lines])
        done += len(ends)
        short = np.flatnonzero(np.diff(offsets) < 16)
        blank = [line for line in short if data[offsets[line] : offsets[line + 1]].to_pybytes().isspace()]
        yield table.take(np.delete(np.arange(len(ends)), blank)) if blank else table


def _whole_lines(source: InputFile) -> Iterator[tuple[pa.Buffer, NDArray[np.int64]]]:
    """Some megabytes of lines, with where each ends. DuckDB is slower on smaller batches."""
    pieces: list[bytes] = []
    ends: list[NDArray[np.int64]] = []
    size = begun = count = 0  # `begun` is where the last, unfinished line starts
    for chunk in chain(source.chunks(), [None]):
        piece = chunk if chunk is not None else _last_line_end(source, b"".join(pieces)[begun:])
        found = np.flatnonzero(np.frombuffer(piece, np.uint8) == ord("\n")) + (size + 1)
        pieces.append(piece)
        ends.append(found)
        size, count, begun = size + len(piece), count + len(found), int(found[-1]) if len(found) else begun
        source.check_line(size - begun)
        if count and (len(pieces) > 4 or chunk is None):
            # Arrow's pool reuses the pages of earlier batches, where Python's would fault in new ones.
            data = pa.allocate_buffer(size)
            pa.FixedSizeBufferWriter(data).writelines(pieces)
            yield data, np.concatenate(ends)
            pieces, ends, size, begun, count = [data[begun:].to_pybytes()], [], size - begun, 0, 0


def _last_line_end(source: InputFile, last: bytes) -> bytes:
    if last.startswith(b"{") and _loaded(last) is None:
        raise source.error("the file is truncated: its last line ends within a record")
    return b"\n" if last else b""


def _pages(source: InputFile) -> Iterator[tuple[int, bytes]]:
    for table in _lines(source):
        for number, line in zip(
            table["number"].to_pylist(), table["f0"].cast("binary").to_pylist(), strict=True
        ):
            yield from ((number, _dumped(record)) for record in unwrap([_loaded(line)]))


def _batches(records: Iterable[tuple[int, bytes]]) -> Iterator[pa.Table]:
    records = iter(records)
    while batch := list(islice(records, 256)):
        numbers, lines = zip(*batch, strict=True)
        yield numbered(numbers, [lines])
