"""The queue in front of the threads that answer GraphQL requests.

Threads compete for the interpreter: several at once answer fewer requests than one does, and leave some
waiting far longer than others. So one thread answers them in the order that they came. When a request proves
slow, another thread takes the queue over, so that it delays nobody.
"""

import asyncio
import threading
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, TypeVar

T = TypeVar("T")

SLOW_SECONDS = 0.015
_MOST_THREADS = 40


class RequestQueue:
    def __init__(self) -> None:
        self._threads = ThreadPoolExecutor(_MOST_THREADS)
        self._lock = threading.Lock()
        self._waiting: deque[tuple[Callable[[], Any], Future[Any]]] = deque()
        self._turn = 0  # of the thread that has the queue
        self._slow_from = 0.0  # when that thread loses it; past, while none has it

    async def run(self, work: Callable[[], T]) -> T:
        answer: Future[T] = Future()
        self._waiting.append((work, answer))
        self._watch(answer)
        return await asyncio.wrap_future(answer)

    def _watch(self, answer: Future[Any]) -> None:
        """See that some thread is on its way to a request, until one has begun it."""
        if answer.running() or answer.done():
            return
        with self._lock:
            if time.monotonic() > self._slow_from:
                self._turn, self._slow_from = self._turn + 1, time.monotonic() + SLOW_SECONDS
                self._threads.submit(self._answer, self._turn)
        asyncio.get_running_loop().call_later(SLOW_SECONDS, self._watch, answer)

    def _answer(self, turn: int) -> None:
        while request := self._next(turn):
            work, answer = request
            if answer.set_running_or_notify_cancel():
                try:
                    answer.set_result(work())
                except Exception as error:
                    answer.set_exception(error)

    def _next(self, turn: int) -> tuple[Callable[[], Any], Future[Any]] | None:
        with self._lock:
            if turn != self._turn:
                return None
            request = self._waiting.popleft() if self._waiting else None
            self._slow_from = time.monotonic() + SLOW_SECONDS if request else 0
            return request
