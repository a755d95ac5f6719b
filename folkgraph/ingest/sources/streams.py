"""A file's bytes: unpacked as they are read, within limits, in blocks of whole lines."""

import bz2
import codecs
import gzip
import lzma
import sys
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePath
from typing import IO, cast

from folkgraph.schema.errors import FolkgraphError
from folkgraph.schema.progress import Progress, silent

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

BLOCK_BYTES = 2**20
#: Also the limit of one row of a table, and of one JSON object, such as a page of an API.
MAX_LINE_BYTES = 64 * 2**20
PACKED_SUFFIXES = (".gz", ".zst", ".zstd", ".xz", ".bz2")

_DAMAGE = (zstd.ZstdError, lzma.LZMAError, zlib.error, gzip.BadGzipFile, zipfile.BadZipFile)


@dataclass(frozen=True)
class InputFile:
    """A file, or a member of a zip file, that can be read from its start any number of times."""

    path: Path
    member: str | None = None
    max_bytes: int | None = None
    progress: Progress = silent
    encoding: str | None = None  # None where the user has no way to name one

    @property
    def suffix(self) -> str:
        """What the name says about the content: ".csv" for posts.CSV.gz."""
        name = PurePath((self.member or self.path.name).lower())
        return (name.with_suffix("") if name.suffix in PACKED_SUFFIXES else name).suffix

    def error(self, cause: str) -> FolkgraphError:
        return FolkgraphError(f"{self.path}: {cause}")

    def encoding_error(self, cause: str, likely: str, remedy: str = "save it as UTF-8") -> FolkgraphError:
        option = f", or pass --encoding ({likely} if it is text from Excel on Windows)"
        return self.error(f"{cause}; {remedy}{option * (self.encoding is not None)}")

    def check_size(self, unpacked: int) -> None:
        if self.max_bytes is not None and unpacked > self.max_bytes:
            raise self.error(f"it unpacks to more than the limit of {self.max_bytes:,} bytes")

    def check_line(self, length: int) -> None:
        if length > MAX_LINE_BYTES:
            raise self.error(
                f"a line or record is longer than the limit of {MAX_LINE_BYTES >> 20} MiB; divide it"
            )

    def report(self, done: int, total: int) -> None:
        self.progress(f"Reading {self.path.name}", done, total)

    def magic(self) -> bytes:
        """The first bytes as stored, which tell a container's format whatever its name."""
        with self.errors(), self.path.open("rb") as file:
            return file.read(8)

    def head(self) -> bytes:
        """About the first megabyte, which must be text. It ends with a line, unless that is too long."""
        chunks: list[bytes] = []
        for chunk in self.chunks():
            if len(chunks) * BLOCK_BYTES > MAX_LINE_BYTES or (chunks and b"\n" in chunk):
                chunks.append(chunk[: chunk.find(b"\n") + 1])
                break
            chunks.append(chunk)
        head = b"".join(chunks)
        if not head.strip():
            raise self.error("the file is empty")
        if head.count(b"\0", 0, 1024) > len(head[:1024]) / 20:  # exports leave a stray one in text too
            raise self.encoding_error(
                "it is neither UTF-8 text nor Parquet or xlsx",
                "utf-16",
                "unpack it or save it as CSV in UTF-8",
            )
        return head

    def chunks(self) -> Iterator[bytes]:
        """The unpacked text in UTF-8, a megabyte at a time."""
        chunks = self._stored_chunks()
        if self.encoding not in (None, "utf-8"):
            chunks = (text.encode() for text in codecs.iterdecode(chunks, self.encoding))
        try:
            yield next(chunks, b"").removeprefix(codecs.BOM_UTF8)
            yield from chunks
        except UnicodeError:
            raise self.error(f"it is not in the encoding {self.encoding}; pass another --encoding") from None

    def _stored_chunks(self) -> Iterator[bytes]:
        size = 0
        with self.errors(), ExitStack() as stack:
            file = stack.enter_context(self.path.open("rb"))
            stored = self.path.stat().st_size
            packed = stack.enter_context(zipfile.ZipFile(file)).open(self.member) if self.member else file
            stream = stack.enter_context(_unpacked(packed))
            while chunk := stream.read(BLOCK_BYTES):
                self.check_size(size + len(chunk))
                self.report(file.tell(), stored)
                yield chunk
                size += len(chunk)

    def blocks(self) -> Iterator[bytes]:
        """The chunks, cut between lines. Only the last block may end within one."""
        started: list[bytes] = []
        for chunk in self.chunks():
            if end := chunk.rfind(b"\n") + 1:
                yield b"".join([*started, memoryview(chunk)[:end]])
                started = []
            started.append(chunk[end:])
            self.check_line(sum(map(len, started)))
        if any(started):
            yield b"".join(started)

    def decode(self, block: bytes, first_line: int = 1) -> str:
        try:
            return block.decode()
        except UnicodeDecodeError as error:
            line = first_line + block.count(b"\n", 0, error.start)
            raise self.encoding_error(f"line {line} is not UTF-8", "cp1252") from None

    def texts(self) -> Iterator[str]:
        line = 1
        for block in self.blocks():
            yield self.decode(block, line)
            line += block.count(b"\n")

    @contextmanager
    def errors(self) -> Iterator[None]:
        """Turn a failure to read into one line that names the file."""
        try:
            yield
        except EOFError:
            raise self.error("the file is truncated: its compressed data ends early") from None
        except (*_DAMAGE, NotImplementedError) as error:
            raise self.error(f"the file is damaged or truncated ({error})") from None
        except OSError as error:
            raise self.error((error.strerror or f"the file is damaged ({error})").lower()) from None


def _unpacked(file: IO[bytes]) -> IO[bytes]:
    magic = file.read(6)
    file.seek(0)
    stream: object = file
    if magic.startswith(b"\x1f\x8b"):
        stream = gzip.GzipFile(fileobj=file)
    elif magic.startswith((b"\x28\xb5\x2f\xfd", b"\x50\x2a\x4d\x18")):
        # Reddit's dumps are packed with a window of 2 GiB, which zstd refuses unless it is asked.
        stream = zstd.ZstdFile(file, options={zstd.DecompressionParameter.window_log_max: 31})
    elif magic.startswith(b"\xfd7zXZ"):
        stream = lzma.LZMAFile(file)  # noqa: SIM115
    elif magic.startswith(b"BZh") and magic[3:4].isdigit():
        stream = bz2.BZ2File(file)
    return cast(IO[bytes], stream)
