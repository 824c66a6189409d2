"""Reading bids, scores and names, from a list or as people type them.

A word that is no number is passed on as it is, for whoever checks the range to refuse.
"""

import re
from collections.abc import Iterable
from typing import Any

from ohio_lab.base.errors import InputError, brief
from ohio_lab.base.text import printable


def _numbers(what: str, given: object, pattern: str, kind: type) -> list[Any]:
    if not isinstance(given, str):
        return [] if given is None else list(given) if isinstance(given, Iterable) else [given]
    if re.search(r"(^|[,;])\s*[,;]\s*[^\s,;]", given):
        raise InputError(f"A {what} is missing from {brief(given)}.")
    words = filter(None, re.split(r"[\s,;/\[\]()]+", given.replace("−", "-")))
    return [kind(word) if re.fullmatch(pattern, word) else word for word in words]


def read_scores(scores: str | Iterable[float]) -> list[float]:
    """Read totals such as `22,10,-4,0.5`."""
    return _numbers("score", scores, r"[-+]?[0-9]{1,9}(\.[0-9]+)?", float)


def read_bids(bids: str | int | Iterable[int] | None) -> list[int]:
    """Read bids such as `1,0`, `1 0` or `[1, nil]`."""
    typed = bids.lower().replace("nil", "0") if isinstance(bids, str) else bids
    return _numbers("bid", typed, "[0-9]{1,9}", int)


def read_names(names: str | Iterable[str]) -> list[str]:
    """Read people's names such as `Ana, Ben, Cy`."""
    if isinstance(names, str) or not isinstance(names, Iterable):
        names = re.split("[,;]", text) if (text := str(names).strip(" ,;")) else []
    if not all(found := [printable(str(name).strip()) for name in names]):
        raise InputError(f"A name is missing from {brief(','.join(found))}.")
    return found
