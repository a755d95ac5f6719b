"""The workspace's private Neo4j: its files, and whether it runs and is in use."""

import fcntl
import json
from contextlib import suppress
from dataclasses import asdict, dataclass
from typing import IO

from folkgraph.workspace.files import atomically
from folkgraph.workspace.workspace import Workspace

HOST = "127.0.0.1"
USER = "neo4j"


@dataclass(frozen=True)
class Process:
    pid: int
    bolt_port: int
    http_port: int

    @property
    def uri(self) -> str:
        return f"bolt://{HOST}:{self.bolt_port}"

    @property
    def browser(self) -> str:
        return f"http://{HOST}:{self.http_port}/browser/?dbms=bolt://{USER}@{HOST}:{self.bolt_port}"


class PrivateServer:
    def __init__(self, workspace: Workspace) -> None:
        self.home = workspace.root / "neo4j"
        self.password_file = workspace.root / "secrets" / "neo4j"
        self.log = self.home / "logs" / "console.log"
        self.style_sheet = self.home / "folkgraph.grass"
        self._alive = self.home / "alive"
        self._process = self.home / "process.json"
        self._in_use = self.home / "in-use"

    def password(self) -> str:
        return self.password_file.read_text().strip()

    def hold_alive(self) -> IO[str]:
        """A locked file for the server to inherit.

        The lock ends with the process and does not travel with a copy of the workspace. A process id alone
        might by then be another program's, or the server of the original.
        """
        self._process.unlink(missing_ok=True)
        file = self._alive.open("w")
        fcntl.flock(file, fcntl.LOCK_EX)
        return file

    def record(self, process: Process) -> None:
        with atomically(self._process) as draft:
            draft.write_text(json.dumps(asdict(process)))

    def running(self) -> Process | None:
        with suppress(FileNotFoundError), self._alive.open() as file:
            try:
                fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
            except BlockingIOError:
                return Process(**json.loads(self._process.read_text()))
        return None

    def in_use_since(self) -> int | None:
        """The time of the last `start` until the next `stop`, even if the server dies. None in a copy."""
        try:
            since = self._in_use.stat().st_mtime_ns
            return since if self._in_use.read_text() == str(self.home) else None
        except FileNotFoundError:
            return None

    def use(self) -> None:
        with atomically(self._in_use) as draft:
            draft.write_text(str(self.home))

    def stop_using(self) -> None:
        self._in_use.unlink(missing_ok=True)
