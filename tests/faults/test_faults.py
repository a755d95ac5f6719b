import random
from contextlib import nullcontext

import pytest

from tests.faults.trials import interrupt, kill, refuse_writes, scenarios

NAMES = ["ingest", "build", "import", "publish", "rating"]  # tests/training kills a training run


@pytest.fixture(scope="module")
def prepared(tmp_path_factory):
    return scenarios(tmp_path_factory.mktemp("faults"), None, NAMES)


@pytest.mark.parametrize("fault", [kill, refuse_writes])
@pytest.mark.parametrize("name", NAMES)
def test_a_rerun_gives_the_graph_of_an_undisturbed_run(prepared, name, fault, tmp_path):
    interrupt(prepared[name], fault, random.Random(f"{name} {fault.__name__}"), tmp_path)


def test_a_fault_that_interrupts_nothing_fails_the_trial(prepared, tmp_path):
    with pytest.raises(AssertionError, match="never interrupted"):
        interrupt(prepared["publish"], lambda *_: nullcontext(), random.Random(0), tmp_path, hurries=[0])
