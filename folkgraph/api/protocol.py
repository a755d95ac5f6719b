"""HTTP with a limit on a request's address and headers, which uvicorn's fast parser lacks."""

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

MAX_HEAD_KB = 128


class BoundedProtocol(HttpToolsProtocol):
    _head_bytes: int | None = 0  # None while a body arrives

    def data_received(self, data: bytes | memoryview) -> None:
        if self._head_bytes is not None:
            self._head_bytes += len(data)
        super().data_received(bytes(data))
        if (self._head_bytes or 0) > MAX_HEAD_KB << 10 and not self.transport.is_closing():
            self.send_400_response(f"the request's address and headers are longer than {MAX_HEAD_KB} KB")

    def on_headers_complete(self) -> None:
        self._head_bytes = None
        super().on_headers_complete()

    def on_message_complete(self) -> None:
        self._head_bytes = 0
        super().on_message_complete()
