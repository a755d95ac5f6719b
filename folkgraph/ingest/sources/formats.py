"""The formats that formats.toml declares. Its head explains each part."""

import re
import tomllib
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from folkgraph.ingest.sources.records import plain_name


class Field(NamedTuple):
    """A field of a record, which may count only where its value fits a pattern, or only where it does not."""

    name: str
    test: str = ""  # "=", "!=", or none
    pattern: str = ""


@dataclass(frozen=True)
class Format:
    name: str
    platform: str | None = None
    marks: Collection[str] = ()
    roles: Mapping[str, list[Field]] = field(default_factory=dict)
    link: str | None = None
    in_tables: bool = False
    late: str | None = None

    def is_shown_by(self, plain_names: Collection[str]) -> bool:
        return any(all(plain_name(name) in plain_names for name in mark.split()) for mark in self.marks)

    def may_come_late(self, name: str) -> bool:
        """Whether a JSON record may have this field although the file's first records lack it."""
        return self.late is None or name in self.late.split()


@dataclass(frozen=True)
class Envelope:
    mark: str
    inside: str
    carry: Mapping[str, str] = field(default_factory=dict)


def _roles(declared: dict[str, Any]) -> dict[str, list[Field]]:
    return {
        role: [Field(*re.split("(!?=)", each, maxsplit=1)) for each in fields.split()]
        for role, fields in declared.items()
    }


_DECLARED = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))

FORMATS = [Format(**each | {"roles": _roles(each["roles"])}) for each in _DECLARED["format"]]
ANY_TABLE = Format("any table", in_tables=True)
COMMON = _roles(_DECLARED["common"])
ENVELOPES = [Envelope(**each) for each in _DECLARED["envelope"]]
ROLES = tuple(dict.fromkeys(role for roles in (COMMON, *(each.roles for each in FORMATS)) for role in roles))
