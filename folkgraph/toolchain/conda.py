"""Programs from conda-forge, installed in the user's cache on first use."""

from collections.abc import Sequence
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from folkgraph.schema.errors import FolkgraphError
from folkgraph.schema.identifiers import digest
from folkgraph.toolchain.waiting import wait_for


def conda_prefix(name: str, specs: Sequence[str]) -> Path:
    """The folder where packages such as `maven 3.*` are installed; their programs are in its `bin`."""
    prefix = user_cache_path("folkgraph") / "programs" / f"{name}-{digest(*specs)}"
    with FileLock(f"{prefix}.lock"):
        # Packages are installed for their final path, so a file marks the end instead of a rename.
        if not (prefix / "installed").exists():
            try:
                wait_for(_install(specs, prefix))
            except Exception as error:  # rattler's errors have no common base
                raise FolkgraphError(f"cannot fetch {name} from conda-forge ({error})") from None
            (prefix / "installed").touch()
    return prefix


async def _install(specs: Sequence[str], prefix: Path) -> None:
    import rattler

    records = await rattler.solve(["conda-forge"], specs, virtual_packages=rattler.VirtualPackage.detect())
    await rattler.install(records, prefix, show_progress=False)
