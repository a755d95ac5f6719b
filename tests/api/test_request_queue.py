"""The queue in front of the threads."""

import asyncio
import threading
from functools import partial

from folkgraph.api import request_queue


def all_at_once(works):
    async def run():
        shared = request_queue.RequestQueue()
        return await asyncio.gather(*map(shared.run, works), return_exceptions=True)

    return asyncio.run(run())


def test_quick_requests_run_a_few_at_a_time_whether_or_not_they_fail(monkeypatch):
    monkeypatch.setattr(request_queue, "SLOW_SECONDS", 60)
    running, together = set(), threading.Barrier(request_queue.AT_ONCE, timeout=10)

    def work(number):
        running.add(number)
        together.wait()
        seen = len(running)
        together.wait()
        running.remove(number)
        raise LookupError(seen)

    failures = all_at_once([partial(work, number) for number in range(4 * request_queue.AT_ONCE)])
    assert {failure.args for failure in failures} == {(request_queue.AT_ONCE,)}


def test_slow_requests_hold_nobody_up():
    last_has_run = threading.Event()
    slow = [partial(last_has_run.wait, 10)] * (2 * request_queue.AT_ONCE)
    assert all_at_once([*slow, last_has_run.set]) == [True] * len(slow) + [None]
