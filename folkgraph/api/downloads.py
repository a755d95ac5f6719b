"""Files that are written as they are sent."""

from collections.abc import Generator, Iterator, Mapping
from contextlib import closing

from fastapi.responses import StreamingResponse
from starlette.types import Receive, Scope, Send


class Download(StreamingResponse):
    """Frees what the writing holds when the response ends, even if the client has left halfway."""

    def __init__(
        self, chunks: Iterator[bytes], name: str, media_type: str, headers: Mapping[str, str] | None = None
    ) -> None:
        self._chunks = _closable(chunks)
        attachment = {"Content-Disposition": f'attachment; filename="{name}"', **(headers or {})}
        super().__init__(self._chunks, media_type=media_type, headers=attachment)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        with closing(self._chunks):
            await super().__call__(scope, receive, send)


def _closable(chunks: Iterator[bytes]) -> Generator[bytes, None, None]:
    yield from chunks
