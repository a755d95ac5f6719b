"""What every table of `folkgraph.toml` has in common."""

from collections.abc import Iterator
from typing import Any

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from folkgraph.schema.errors import unknown

#: For pydantic's kinds of error whose own messages speak of Python, not of TOML.
_IN_TOML = {
    "tuple_type": 'it should be a list, as in ["one", "another"]',
    "list_type": 'it should be a list, as in ["one", "another"]',
    "model_type": "it should be a table, under a heading in [brackets]",
    "dict_type": "it should be a table, under a heading in [brackets]",
}


class _UnknownSettingError(ValueError):
    def __init__(self, name: str, known: list[str]) -> None:
        super().__init__(unknown("setting", name, known))
        self.name = name


class Section(BaseModel):
    """A table of settings. A field's docstring is its help on the reference page."""

    model_config = ConfigDict(
        frozen=True, use_attribute_docstrings=True, hide_input_in_errors=True, allow_inf_nan=False
    )

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown(cls, values: Any) -> Any:
        for name in values if isinstance(values, dict) else ():
            if name not in cls.model_fields:
                raise _UnknownSettingError(name, list(cls.model_fields))
        return values


def first_fault(error: ValidationError, root: type[Section]) -> str:
    """One line on what is wrong with settings, and where. It repeats no value, which may be a password."""
    first = error.errors()[0]
    cause = _IN_TOML.get(first["type"]) or first["msg"].removeprefix("Value error, ")
    # A line that is added at the end of a file falls under whatever heading came last.
    stray = first.get("ctx", {}).get("error")
    if isinstance(stray, _UnknownSettingError) and (homes := list(_homes(stray.name, root))):
        cause = f"the setting {stray.name!r} belongs {' or '.join(homes)}"
    return ": ".join(filter(None, [".".join(map(str, first["loc"])), cause]))


def _homes(name: str, root: type[Section]) -> Iterator[str]:
    for table, field in root.model_fields.items():
        if isinstance(field.default, Section):
            if name in type(field.default).model_fields:
                yield f"under [{table}]"
        elif name == table:
            yield "at the top of the file, above every heading"
