import os
import subprocess
import sys
import time
from functools import partial

import psutil
import pytest

from folkgraph.schema.errors import FolkgraphError
from folkgraph.schema.progress import silent
from folkgraph.workspace.executor import Workers, run_all


def test_a_script_without_a_main_guard_runs_once(tmp_path):
    (script := tmp_path / "script.py").write_text(
        "import os\nfrom folkgraph.workspace.executor import run_all\nprint('begun')\n"
        "print(os.getpid() in run_all([os.getpid] * 2, '', lambda *_: None, None, 2))\n"
    )
    assert subprocess.check_output([sys.executable, script], text=True).split() == ["begun", "False"]


def test_workers_serve_stage_after_stage_though_they_load_models(recwarn):
    load = partial(exec, "import sys, time; sys.model = b'x' * 350_000_000; time.sleep(1.1)")
    with Workers(processes=2) as workers:
        first = workers.run([os.getpid] * 2, "Starting", silent)
        workers.run([load] * 2, "Loading", silent)
        workers.run([partial(time.sleep, 0.2)] * 2, "Working", silent)
        assert all(map(psutil.pid_exists, first))
    assert not recwarn


def test_a_process_that_dies_is_one_line():
    with pytest.raises(FolkgraphError, match="a worker process died"):
        run_all([partial(os._exit, 1)] * 2, "Dying", silent, None, 2)
