"""Programs and data from conda-forge, fetched into the user's cache on first use."""

import asyncio
from collections.abc import Coroutine, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from filelock import FileLock
from platformdirs import user_cache_path

from folkgraph.schema.errors import FolkgraphError
from folkgraph.schema.identifiers import digest
from folkgraph.schema.progress import Progress, silent


def conda_prefix(
    name: str, specs: Sequence[str], progress: Progress = silent, dependencies: bool = True
) -> Path:
    """The folder where packages such as `maven 3.*` are installed; their programs are in its `bin`.

    Without `dependencies`, packages of data, which suit every platform, are only unpacked there.
    """
    prefix = user_cache_path("folkgraph") / "programs" / f"{name}-{digest(*specs)}"
    # Packages are installed for their final path, so a file marks the end instead of a rename.
    if (installed := prefix / "installed").exists():
        return prefix
    with FileLock(f"{prefix}.lock"):
        if not installed.exists():
            progress(f"Downloading {name}", 0, None)
            try:
                _wait_for((_install if dependencies else _unpack)(specs, prefix))
            except Exception as error:  # rattler's errors have no common base
                raise FolkgraphError(f"cannot fetch {name} from conda-forge ({error})") from None
            installed.touch()
            progress(f"Downloading {name}", 1, 1)
    return prefix


async def _install(specs: Sequence[str], prefix: Path) -> None:
    import rattler

    records = await rattler.solve(["conda-forge"], specs, virtual_packages=rattler.VirtualPackage.detect())
    await rattler.install(records, prefix, show_progress=False)


async def _unpack(specs: Sequence[str], prefix: Path) -> None:
    from rattler import Client, Gateway
    from rattler.package_streaming import download_and_extract

    for spec in specs:
        [records] = await Gateway().query(["conda-forge"], ["noarch"], [spec], recursive=False)
        if not records:
            raise LookupError(f"it has no package {spec}")
        await download_and_extract(Client(), records[0].url, prefix, records[0].sha256)


def _wait_for(work: Coroutine[Any, Any, None]) -> None:
    """In a thread of its own, since a notebook's thread already runs an event loop."""
    with ThreadPoolExecutor(1) as thread:
        thread.submit(asyncio.run, work).result()
