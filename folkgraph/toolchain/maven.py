"""Java programs from Maven Central, fetched into the user's cache on first use.

Maven itself does the fetching, so its mirrors and proxies apply. A missing Java or Maven comes from
conda-forge.
"""

import os
import re
import shutil
import subprocess
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from folkgraph.schema.errors import FolkgraphError
from folkgraph.schema.identifiers import digest
from folkgraph.schema.progress import Progress, silent
from folkgraph.toolchain.conda import conda_prefix
from folkgraph.workspace.files import atomically

#: Those that Neo4j 5.26 supports.
JAVA_VERSIONS = ("17", "21")

_COPY_DEPENDENCIES = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies"
_PROJECT = """<project><modelVersion>4.0.0</modelVersion>
<groupId>folkgraph</groupId><artifactId>jars</artifactId><version>1</version>
<dependencies>{}</dependencies></project>"""


def jars(artifacts: Sequence[str], progress: Progress = silent) -> Path:
    """A folder of the artifacts, each `group:artifact:version[:classifier]`, and all that they depend on."""
    folder = user_cache_path("folkgraph") / "jars" / digest(*artifacts)
    if not folder.exists():
        with FileLock(f"{folder}.lock"):
            if not folder.exists():
                _fetch(artifacts, folder, progress)
    return folder


def java(progress: Progress = silent) -> Path:
    """The `java` program: that of JAVA_HOME or PATH if its version will do, or else a fetched one."""
    home = os.environ.get("JAVA_HOME")
    for name in (f"{home}/bin/java", "java") if home else ("java",):
        if (found := shutil.which(name)) and _java_settings(found)[0] in JAVA_VERSIONS:
            return Path(found)
    return _from_conda_forge(progress) / "lib" / "jvm" / "bin" / "java"


@cache
def _java_settings(program: str) -> tuple[str | None, str | None]:
    """A Java's version and home folder."""
    shown = subprocess.run([program, "-XshowSettings:properties", "-version"], capture_output=True, text=True)
    settings = dict(re.findall(r"(\S+) = (.*)", shown.stderr))
    return settings.get("java.specification.version"), settings.get("java.home")


def _fetch(artifacts: Sequence[str], folder: Path, progress: Progress) -> None:
    maven = shutil.which("mvn") or _from_conda_forge(progress) / "bin" / "mvn"
    environment = os.environ | {"JAVA_HOME": str(_java_settings(str(java(progress)))[1])}
    stage = f"Fetching {artifacts[0]} with Maven"
    progress(stage, 0, None)
    with atomically(folder) as draft:
        project = draft.with_name("pom.xml")
        project.write_text(_PROJECT.format("".join(map(_dependency, artifacts))))
        # Jars of two groups may have one name.
        options = [f"-DoutputDirectory={draft}", "-DincludeScope=runtime", "-Dmdep.prependGroupId=true"]
        command = [
            str(maven),
            "--batch-mode",
            "--quiet",
            "--file",
            str(project),
            _COPY_DEPENDENCIES,
            *options,
        ]
        done = subprocess.run(command, env=environment, capture_output=True, text=True)
        if done.returncode:
            cause = (done.stdout + done.stderr).strip().partition("\n")[0].removeprefix("[ERROR] ")
            raise FolkgraphError(f"Maven could not fetch {artifacts[0]}: {cause}")
    progress(stage, 1, 1)


def _dependency(artifact: str) -> str:
    parts = zip(("groupId", "artifactId", "version", "classifier"), artifact.split(":"), strict=False)
    return f"<dependency>{''.join(f'<{tag}>{value}</{tag}>' for tag, value in parts)}</dependency>"


def _from_conda_forge(progress: Progress) -> Path:
    """The prefix of an installation of Java and Maven."""
    try:
        return conda_prefix("java", [f"openjdk {JAVA_VERSIONS[0]}.*", "maven 3.*"], progress)
    except FolkgraphError as error:
        raise FolkgraphError(
            f"{error}: install Java {' or '.join(JAVA_VERSIONS)} and Maven, as with "
            "`apt install openjdk-17-jre-headless maven` or `brew install openjdk@21 maven`"
        ) from None
