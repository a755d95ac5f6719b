import threading
import time

import pytest

from folkgraph.workspace.executor import overlapping


def test_two_items_are_worked_on_at_once_and_come_in_order():
    both = threading.Barrier(2, timeout=10)

    def work(item):
        both.wait()
        return item * item

    assert list(overlapping(work, range(6))) == [0, 1, 4, 9, 16, 25]


def test_a_failure_stops_what_has_not_begun_and_waits_for_the_rest():
    begun, ended = set(), set()

    def work(item):
        if not item:
            raise ValueError(item)
        begun.add(item)
        time.sleep(0.05)
        ended.add(item)

    with pytest.raises(ValueError, match="0"):
        list(overlapping(work, range(1000)))
    assert begun == ended
    assert len(begun) < 999
