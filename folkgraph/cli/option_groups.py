"""Options that several commands share, and receive as one value."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Any


def with_options(command: Callable[..., None], name: str, group: Callable[..., Any]) -> Callable[..., None]:
    """Give a command the options of the function `group`, whose result it gets as its parameter `name`."""
    shared = inspect.signature(group).parameters
    own = [
        parameter for parameter in inspect.signature(command).parameters.values() if parameter.name != name
    ]
    parameters = [parameter.replace(kind=parameter.KEYWORD_ONLY) for parameter in [*own, *shared.values()]]

    @wraps(command)
    def with_group(**options: Any) -> None:
        value = group(**{option: options.pop(option) for option in shared})
        command(**options, **{name: value})

    with_group.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    with_group.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return with_group
