"""Taking turns at the threads that answer requests.

Many threads at once only fight over the interpreter: they answer a quarter fewer requests than two do, and
leave some waiting far longer than others. So requests queue, in order, for one of two turns. One that proves
slow gives its turn up and goes on beside the rest, so that it holds nobody up.
"""

import asyncio
from collections.abc import Callable
from contextlib import ExitStack
from typing import TypeVar

from starlette.concurrency import run_in_threadpool

T = TypeVar("T")

TURNS = 2
TURN_SECONDS = 0.03


class RequestQueue:
    def __init__(self) -> None:
        self._turns = asyncio.Semaphore(TURNS)

    async def run(self, work: Callable[[], T]) -> T:
        await self._turns.acquire()
        with ExitStack() as turn:
            turn.callback(self._turns.release)
            turn.callback(asyncio.get_running_loop().call_later(TURN_SECONDS, turn.close).cancel)
            return await run_in_threadpool(work)
