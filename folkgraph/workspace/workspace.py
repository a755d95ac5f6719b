"""The workspace folder: where each thing lives, and how it is first made."""

import fcntl
import os
import secrets
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from copy import copy
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from folkgraph.workspace.files import UNFINISHED, atomically, write_secret
from folkgraph.workspace.ledger.database import Ledger, get_value

if TYPE_CHECKING:
    from filelock import BaseFileLock

    from folkgraph.schema.settings.root import Settings

_FIRST_SETTINGS = "# Settings of this workspace. Every one is optional; docs/settings.md lists them.\n"


class Workspace:
    """Opens the workspace at `root`, and makes it on first use.

    `settings`, by table as in `folkgraph.toml`, take that file's place. To give them to another process,
    pass it the Workspace itself.
    """

    def __init__(self, root: Path | str, settings: "Settings | Mapping[str, Any] | None" = None) -> None:
        self.given_settings = None
        if settings is not None:
            from folkgraph.schema.settings.root import Settings, checked

            self.given_settings = checked(settings, Settings, "settings")
        self.root = Path(root).resolve()
        self.settings_file = self.root / "folkgraph.toml"
        self.ledger = Ledger(self.root / "ledger.sqlite")
        if not self.ledger.path.exists():
            self._create()
        self.ledger.check_version()

    @cached_property
    def settings(self) -> "Settings":
        """As they were when first asked for; `reopened` sees a change."""
        from folkgraph.schema.settings.root import Settings, read_toml

        if self.given_settings:
            return self.given_settings
        return read_toml(self.settings_file, Settings) if self.settings_file.exists() else Settings()

    def reopened(self) -> "Workspace":
        """The same workspace, with `folkgraph.toml` as it is now."""
        fresh = copy(self)
        vars(fresh).pop("settings", None)
        return fresh

    @cached_property
    def id(self) -> str:
        return str(self.ledger.value("id"))

    @cached_property
    def key(self) -> bytes:
        """The secret behind pseudonyms and signed links."""
        return bytes.fromhex((self.root / "secrets" / "key").read_text())

    @property
    def token(self) -> str:
        """The bearer token of the workspace's owner."""
        return os.environ.get("FOLKGRAPH_TOKEN") or (self.root / "secrets" / "token").read_text().strip()

    def lock(self, name: str) -> "BaseFileLock":
        """A lock between processes, freed when its holder dies."""
        from filelock import FileLock

        return FileLock(self.root / "locks" / name)

    @contextmanager
    def using_parts(self, alone: bool = False, wait: bool = True) -> Iterator[None]:
        """Held by all who read or add parts and caches, and `alone` by whoever erases some.

        Without `wait`, raises BlockingIOError when it cannot be had at once.
        """
        (self.root / "locks").mkdir(exist_ok=True)
        with (self.root / "locks" / "parts").open("a") as file:
            fcntl.flock(file, (fcntl.LOCK_EX if alone else fcntl.LOCK_SH) | (0 if wait else fcntl.LOCK_NB))
            yield

    @contextmanager
    def scratch(self) -> Iterator[Path]:
        """A folder for work under way, on storage that Dask's workers share. Hold `using_parts` meanwhile."""
        (self.root / "cache").mkdir(exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=UNFINISHED, dir=self.root / "cache") as folder:
            yield Path(folder)

    def build_folder(self) -> Path | None:
        """The claims and statements last built, named by the hash of their inputs; None before the first."""
        version = self.ledger.value("build")
        return self.root / "builds" / version if version else None

    def graph_folder(self) -> Path | None:
        """The tables of the graph last published, named by their hash; None before the first."""
        version = self.ledger.value("graph")
        return self.root / "graphs" / version if version else None

    def pending(self) -> bool:
        """Whether a change is in the ledger and not yet in the graph."""
        with self.ledger.read() as db:
            return get_value(db, "revision") != get_value(db, "published")

    def _create(self) -> None:
        self.root.mkdir(mode=0o700, parents=True, exist_ok=True)
        with self.lock("create"):
            if self.ledger.path.exists():
                return
            for name in ("key", "token"):
                write_secret(self.root / "secrets" / name, secrets.token_hex(32))
            if not self.settings_file.exists():
                with atomically(self.settings_file) as draft:
                    draft.write_text(_FIRST_SETTINGS)
            self.ledger.create()  # last, since it marks the workspace as made
