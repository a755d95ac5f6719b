"""The workspace folder: where each thing lives, and how it is first made."""

import fcntl
import json
import os
import secrets
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from copy import copy
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from folkgraph.schema.errors import FolkgraphError
from folkgraph.workspace.files import atomically, scratch_folder, write_secret
from folkgraph.workspace.layout import LEDGER, names_taken, refuse_taken_names, written
from folkgraph.workspace.ledger.database import FORMAT_VERSION, Ledger, get_value
from folkgraph.workspace.read_only import REDIRECTED, stand_in

if TYPE_CHECKING:
    from filelock import BaseFileLock

    from folkgraph.schema.settings.root import Settings

_FIRST_SETTINGS = "# Settings of this workspace. Every one is optional; docs/settings.md lists them.\n"


class Workspace:
    """Opens the workspace at `root`, and makes it on first use.

    `settings`, by table as in `folkgraph.toml`, take that file's place. To give them to another process,
    pass it the Workspace itself.
    """

    graph_key = "graph"  # the ledger's value that names its graph

    def __init__(self, root: Path | str, settings: "Settings | Mapping[str, Any] | None" = None) -> None:
        self.given_settings = None
        if settings is not None:
            from folkgraph.schema.settings.root import Settings, checked

            self.given_settings = checked(settings, Settings, "settings")
        self.root = Path(root).resolve()
        self.settings_file = self.root / "folkgraph.toml"
        self.ledger = Ledger(self.root / LEDGER)
        self._stand_in: Path | None = None
        if not self.ledger.path.exists():
            self._create()
        elif not (os.access(self.root, os.W_OK) and os.access(self.ledger.path, os.W_OK)):
            self._stand_in = stand_in(self.root)
            self.ledger = Ledger(self._stand_in / LEDGER)
        self._require_format()
        if self.read_only:
            self.ledger.refusal = f"the workspace {self.root} is read-only: change a copy of it"

    @property
    def read_only(self) -> bool:
        return self._stand_in is not None

    def folder(self, name: str) -> Path:
        """Where the things of one kind live, such as `graphs`."""
        return (self._stand_in if self._stand_in and name in REDIRECTED else self.root) / name

    def written(self, kind: str) -> list[Path]:
        """What folkgraph wrote in one of its folders. Nothing else there may be deleted."""
        return written(self.folder(kind), kind)

    @cached_property
    def settings(self) -> "Settings":
        """As they were when first asked for; `reopened` sees a change."""
        from folkgraph.schema.settings.root import Settings, checked, read_toml

        # What a migration recorded, so that a new default does not change an older workspace.
        defaults = json.loads(self.ledger.value("default_settings") or "{}")
        if self.given_settings:
            return checked(self.given_settings.model_dump(exclude_unset=True), Settings, "settings", defaults)
        if self.settings_file.exists():
            return read_toml(self.settings_file, Settings, defaults)
        return checked(defaults, Settings, "settings")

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

        return FileLock(self.folder("locks") / name)

    @contextmanager
    def using_parts(self, alone: bool = False, wait: bool = True) -> Iterator[None]:
        """Held by all who read or add parts and caches, and `alone` by whoever erases some.

        Without `wait`, raises BlockingIOError when it cannot be had at once.
        """
        self.ledger.require_writable()
        self.folder("locks").mkdir(exist_ok=True)
        with (self.folder("locks") / "parts").open("a") as file:
            fcntl.flock(file, (fcntl.LOCK_EX if alone else fcntl.LOCK_SH) | (0 if wait else fcntl.LOCK_NB))
            yield

    def scratch(self) -> AbstractContextManager[Path]:
        """A folder for work under way, on storage that Dask's workers share. Hold `using_parts` meanwhile."""
        return scratch_folder(self._stand_in or self.folder("cache"))

    def build_folder(self) -> Path | None:
        """The claims and statements last built, named by the hash of their inputs; None before the first."""
        version = self.ledger.value("build")
        return self.folder("builds") / version if version else None

    def graph_folder(self) -> Path | None:
        """The tables of the graph last published, named by their hash; None before the first."""
        version = self.ledger.value(self.graph_key)
        return self.folder("graphs") / version if version else None

    def pending(self) -> bool:
        """Whether a change is in the ledger and not yet in the graph."""
        with self.ledger.read() as db:
            return get_value(db, "revision") != get_value(db, "published")

    def _require_format(self) -> None:
        found = self.ledger.format()
        if found is None:
            raise names_taken(self.root, [LEDGER])
        if found > FORMAT_VERSION:
            raise FolkgraphError(
                f"{self.root} has workspace format {found}, and this folkgraph reads up to "
                f"{FORMAT_VERSION}: upgrade folkgraph"
            )
        if found < FORMAT_VERSION:
            from folkgraph.migrations.upgrade import upgrade  # the one import that points upwards

            upgrade(self)

    def _create(self) -> None:
        refuse_taken_names(self.root)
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


class PublicWorkspace(Workspace):
    """What all but the owner read while a study is open: its graph lacks that study's ratings."""

    graph_key = "public_graph"
