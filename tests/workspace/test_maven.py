"""Fetching Java programs. The Neo4j tests fetch a real one; these are the ways in which it can fail."""

import pytest

from folkgraph.schema.errors import FolkgraphError
from folkgraph.toolchain import maven


@pytest.fixture
def program(tmp_path, monkeypatch):
    """Writes a shell script into the only folder on PATH."""
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv("JAVA_HOME", raising=False)
    monkeypatch.setattr(maven, "user_cache_path", lambda name: tmp_path / "cache")

    def write(name, script):
        (tmp_path / name).write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / name).chmod(0o755)

    return write


def test_a_java_that_is_too_old_is_fetched_or_named(program, tmp_path, monkeypatch):
    def offline(*_):
        raise FolkgraphError("cannot fetch java")

    program("java", "echo 'java.specification.version = 11' >&2")
    monkeypatch.setattr(maven, "conda_prefix", lambda *_: tmp_path / "fetched")
    assert maven.java().is_relative_to(tmp_path / "fetched")
    monkeypatch.setattr(maven, "conda_prefix", offline)
    with pytest.raises(FolkgraphError, match="cannot fetch java: install Java 17 or 21 and Maven, as with"):
        maven.java()


def test_a_failed_fetch_names_its_cause_and_leaves_nothing(program, tmp_path):
    program("java", "echo 'java.specification.version = 17' >&2")
    program("mvn", "echo '[ERROR] No route to host'; echo '[ERROR] more'; exit 1")
    with pytest.raises(FolkgraphError, match=r"could not fetch a:b:1: No route to host$"):
        maven.jars(["a:b:1"])
    assert not any(path.is_dir() for path in (tmp_path / "cache" / "jars").iterdir())
