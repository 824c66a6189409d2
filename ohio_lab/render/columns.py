"""The columns of a tidy table, as tables and charts name them."""

from collections.abc import Iterable
from typing import Any, NamedTuple, Protocol

from ohio_lab.stats.intervals import end_names


class Column(NamedTuple):
    """A column as people see it. One with a `style`, such as `.1%`, is a measure."""

    name: str
    label: str
    style: str = ""
    meaning: str = ""  # a sentence that goes wherever the column is shown

    @property
    def is_share(self) -> bool:
        return self.style.endswith("%")


class Columns(Protocol):
    """A DataFrame, or a dict of lists, which spares a short run the time to import pandas."""

    def __contains__(self, name: str, /) -> bool: ...

    def __getitem__(self, name: str, /) -> Iterable[Any]: ...


def interval_names(data: Columns, measure: Column) -> tuple[str, str] | None:
    """Name the ends of a measure's interval. A table of one measure calls them `low` and `high`."""
    return next((n for n in (end_names(measure.name), ("low", "high")) if n[0] in data), None)
