from tests.conftest import copy_of
from tests.faults.soak import soak
from tests.graphs import supports


def test_queries_are_answered_while_builds_publish_and_raters_write(posts_original, on_each_store, tmp_path):
    ws = on_each_store(copy_of(posts_original, tmp_path))
    report = soak(ws, seconds=3, clients=4)

    assert max(supports(ws).values()) == 3 + report["builds"]
