"""The queue in front of the threads."""

import asyncio
import threading
import time
from functools import partial

from folkgraph.api import request_queue


def all_at_once(works):
    async def run():
        shared = request_queue.RequestQueue()
        return await asyncio.gather(*map(shared.run, works), return_exceptions=True)

    return asyncio.run(run())


def test_quick_requests_run_in_their_order_one_at_a_time_whether_or_not_they_fail(monkeypatch):
    monkeypatch.setattr(request_queue, "SLOW_SECONDS", 60)
    events = []

    def work(number):
        events.append(number)
        time.sleep(0.002)
        events.append(number)
        raise LookupError(number)

    failures = all_at_once([partial(work, number) for number in range(8)])
    assert [failure.args[0] for failure in failures] == events[::2] == events[1::2] == list(range(8))


def test_slow_requests_hold_nobody_up():
    last_has_run = threading.Event()
    slow = [partial(last_has_run.wait, 10)] * 4
    assert all_at_once([*slow, last_has_run.set]) == [True] * len(slow) + [None]
