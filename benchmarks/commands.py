"""Running folkgraph as its users do: each command in a new process."""

import json
import os
import subprocess
import sys
from pathlib import Path


def folkgraph(workspace: Path, *arguments: str | Path, source: Path | None = None) -> dict:
    """What the command prints with --json. `source` is a folder with another version of the package."""
    command = [sys.executable, "-P", "-m", "folkgraph", *arguments, "--json", "--workspace", workspace]
    environment = os.environ | ({"PYTHONPATH": str(source)} if source else {})
    return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE, env=environment).stdout)
