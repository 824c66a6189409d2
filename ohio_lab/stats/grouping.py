"""Reading what a table is to be grouped by, and which deals it is to keep."""

import re
from collections.abc import Iterable
from numbers import Integral
from typing import Any

import pandas as pd

from ohio_lab.base.errors import InputError, brief
from ohio_lab.base.text import choose, plain

Keys = str | Iterable[str] | None


def read_keys(by: Keys, valid: Iterable[str]) -> list[str]:
    words = re.split("[,;]", by) if isinstance(by, str) else [] if by is None else by
    words = ["cards" if plain(word) == "hand-size" else word for word in words if plain(word)]
    return list(dict.fromkeys(choose("column", word, valid) for word in words))


def read_filters(where: dict[str, Any], keys: pd.DataFrame) -> dict[str, list[Any]]:
    """Return the values wanted of some columns of `keys`. A name must be one that it holds."""

    def checked(key: str, value: Any) -> Any:
        if not pd.api.types.is_numeric_dtype(keys[key]):
            name, names = getattr(value, "name", value), list(keys[key].unique())
            return name if name in names else choose(key, name, names)
        if not isinstance(value, Integral):
            raise InputError(f"{key} must be a whole number, not {brief(value)}.")
        return value

    filters = {}
    for word, value in where.items():
        (key,) = read_keys([word], keys.columns)
        values = value if pd.api.types.is_list_like(value) else [value]
        filters[key] = [checked(key, item) for item in values]
    return filters
