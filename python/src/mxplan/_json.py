"""Reading the command's JSON into dataclasses."""

from dataclasses import fields
from typing import Any, TypeVar

Object = dict[str, Any]
T = TypeVar("T")


def build(kind: type[T], data: Object, **given: object) -> T:
    """Fill each field that is not given from the key of its name. A list becomes a tuple."""
    names = {field.name for field in fields(kind)}  # type: ignore[arg-type]
    found = {name: tuple(value) if isinstance(value, list) else value for name, value in data.items() if name in names}
    return kind(**found | given)
