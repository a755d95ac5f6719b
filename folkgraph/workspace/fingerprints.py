"""Fingerprints of code and its data files, which name the caches of what that code computes."""

import ast
import tomllib
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from folkgraph.schema.identifiers import digest

_COMMENT_MARKS = {".txt": "#", ".sql": "--"}


@cache
def code_fingerprint(*components: str | Path) -> str:
    """Changes with what the components do, and not with their comments, docstrings or layout.

    A component is a module's name or a path. A package or folder counts with every file below it, at any
    depth. One that does not exist is an error, so that moved code cannot go unnoticed.
    """
    return digest(*(_digest(file.suffix, file.read_bytes()) for each in components for file in _files(each)))


def _files(component: str | Path) -> list[Path]:
    if isinstance(component, str):
        if not (spec := find_spec(component)):
            raise ModuleNotFoundError(component)
        component = Path(next(iter(spec.submodule_search_locations or [str(spec.origin)])))
    if not component.is_dir():
        return [component]
    inside = (path for path in component.iterdir() if not path.name.startswith((".", "__pycache__")))
    return [file for path in sorted(inside) for file in _files(path)]


@cache  # components overlap
def _digest(suffix: str, content: bytes) -> str:
    return digest(_meaning(suffix, content))


def _meaning(suffix: str, content: bytes) -> object:
    if suffix == ".py":
        return ast.dump(_without_docstrings(ast.parse(content)), annotate_fields=False)
    if suffix == ".toml":
        return tomllib.loads(content.decode())
    if mark := _COMMENT_MARKS.get(suffix):
        lines = map(str.strip, content.decode().splitlines())
        return [line for line in lines if line and not line.startswith(mark)]
    return content.hex()


def _without_docstrings(node: ast.AST) -> ast.AST:
    if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef):
        node.body = [each for each in node.body if not _is_lone_value(each)]
        for each in node.body:
            _without_docstrings(each)
    return node


def _is_lone_value(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
