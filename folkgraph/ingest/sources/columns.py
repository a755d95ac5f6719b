"""Which field of a record plays which role in a post.

One set of names serves JSON and tables alike, so a dump that was saved as CSV gives the same posts.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from folkgraph.ingest.sources.choice import ColumnChoice
from folkgraph.ingest.sources.formats import ANY_TABLE, COMMON, FORMATS, ROLES, Field, Format
from folkgraph.ingest.sources.records import are_names, listing, plain_name
from folkgraph.schema.errors import FolkgraphError

_COMMON = {role: [plain_name(field.name) for field in fields] for role, fields in COMMON.items()}
_MARKS = {plain_name(name) for each in FORMATS for mark in each.marks for name in mark.split()}
#: Kept columns reach exports as they are, and these would name people there.
_NEVER_KEPT = ("author", "account", "url", "address", "text")


@dataclass(frozen=True)
class Layout:
    format: Format
    roles: dict[str, list[Field]]  # a record's value is that of the first field that it fills
    kept: dict[str, str]  # the field of each kept column

    @property
    def fields(self) -> list[str]:
        return list(dict.fromkeys([*self.names(*self.roles), *self.kept.values()]))

    def names(self, *roles: str) -> list[str]:
        return [field.name for role in roles for field in self.roles[role]]


def recognises(choice: ColumnChoice) -> Callable[[str], bool]:
    """Whether a plain name is one that a header of posts would hold."""
    names = {name for names in _COMMON.values() for name in names} | {
        name for name in _MARKS if len(name) > 2
    }
    names |= {plain_name(name) for name in (*choice.roles.values(), *choice.keep) if not name.isdecimal()}
    return lambda name: name in names or _names_text(name)


def choose_layout(names: Sequence[str], choice: ColumnChoice, *, is_json: bool) -> Layout:
    present = {plain_name(name): name for name in reversed(names)}
    format = next((each for each in FORMATS if each.is_shown_by(present)), ANY_TABLE)
    roles = {}
    for role in ROLES:
        if name := choice.roles.get(role):
            roles[role] = [Field(found) for found in _named(name, role, names)]
            continue
        own = [_as_spelt(field, present) for field in format.roles.get(role, [])]
        roles[role] = [
            field for field in own if field.name in names or (is_json and format.may_come_late(field.name))
        ]
        if (format.in_tables or role == "platform") and not any(field.name in names for field in own):
            roles[role] += map(Field, _by_common_name(role, names, present))
    if choice.text:
        roles["title"] = []
    if choice.author:
        roles["account"] = []
    if choice.id:
        roles["address"] = roles["original"] = []
    if not roles["text"] and not roles["title"]:
        raise FolkgraphError(f"no column is known to hold the text: {_how_to_name(names)}")
    layout = Layout(format, roles, {name: _named(name, "keep", names)[0] for name in choice.keep})
    if personal := set(layout.kept.values()) & set(layout.names(*_NEVER_KEPT)):
        raise FolkgraphError(f"--keep-column: {min(personal)!r} can name people, and exports name nobody")
    return layout


def _as_spelt(field: Field, present: Mapping[str, str]) -> Field:
    return field._replace(name=present.get(plain_name(field.name), field.name))


def _by_common_name(role: str, names: Sequence[str], present: Mapping[str, str]) -> list[str]:
    if role != "text":
        return [present[name] for name in _COMMON.get(role, []) if name in present][:1]
    # "text" and "body" outrank names that might be a label's.
    tiers = (
        [name for name in names if plain_name(name) in ("text", "body")],
        [name for name in names if plain_name(name) in _COMMON["text"]],
        [name for name in names if _names_text(plain_name(name))],
        [name for name in names if plain_name(name) == "description"],
    )
    found = next(filter(None, tiers), [])
    if len(found) > 1:
        raise FolkgraphError(f"the text could be in {' or '.join(map(repr, found))}: pass --text-column")
    return found


def _named(name: str, role: str, names: Sequence[str]) -> list[str]:
    if matches := [name] * (name in names) or [n for n in names if plain_name(n) == plain_name(name)]:
        return matches[:1]
    if name.isdecimal() and 0 < int(name) <= len(names):
        return [names[int(name) - 1]]
    if name.isdecimal():
        raise FolkgraphError(f"--{role}-column: there is no column {name}; they go from 1 to {len(names)}")
    if name.lower() == "none" and role not in ("text", "keep"):
        return []
    advice = listing(names) if are_names(names) else f"; {_how_to_name(names)}"
    raise FolkgraphError(f"--{role}-column: no column is named {name!r}{advice}")


def _how_to_name(names: Sequence[str]) -> str:
    if are_names(names):
        return f"pass --text-column{listing(names)}"
    longest = max(range(len(names)), key=lambda place: len(names[place].split()), default=0)
    return f"the first row is no header, so give columns by number, as in --text-column {longest + 1}"


def _names_text(name: str) -> bool:
    return name.endswith(("text", "body")) and not name.endswith(("context", "flairtext")) and len(name) < 16
