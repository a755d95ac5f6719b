"""The queue in front of the threads that answer GraphQL requests.

Many threads at once compete for the interpreter: they answer fewer requests than two do, and leave some
waiting far longer than others. So two requests run at a time, in the order that they came. One that proves
slow no longer counts as one of the two, so that it delays nobody.
"""

import asyncio
from collections.abc import Callable
from contextlib import ExitStack
from typing import TypeVar

from starlette.concurrency import run_in_threadpool

T = TypeVar("T")

AT_ONCE = 2
SLOW_SECONDS = 0.03


class RequestQueue:
    def __init__(self) -> None:
        self._places = asyncio.Semaphore(AT_ONCE)

    async def run(self, work: Callable[[], T]) -> T:
        await self._places.acquire()
        with ExitStack() as place:
            place.callback(self._places.release)
            place.callback(asyncio.get_running_loop().call_later(SLOW_SECONDS, place.close).cancel)
            return await run_in_threadpool(work)
