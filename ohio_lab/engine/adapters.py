"""What the engine needs to know about each family of game, outside compiled code."""

from collections.abc import Callable
from types import ModuleType
from typing import Any, NamedTuple

import numpy as np

from ohio_lab.engine.ohio import results as ohio_results
from ohio_lab.engine.ohio import tallies as ohio_tallies
from ohio_lab.engine.peskac import results as peskac_results
from ohio_lab.engine.peskac import tallies as peskac_tallies
from ohio_lab.games.family import OHIO, PESKAC, family_of
from ohio_lab.games.rulebook import GameRules


class Adapter(NamedTuple):
    result: np.dtype
    log: np.dtype
    row_columns: Callable[..., dict[str, Any]]
    deal_fields: Callable[..., dict[str, Any]]
    position_of: Callable[..., dict[str, Any]]
    empty_tallies: Callable[..., Any]
    round_groups: Callable[..., list[int]]


def _adapter(results: ModuleType, tallies: ModuleType) -> Adapter:
    return Adapter(
        results.RESULT, results.LOG, results.row_columns, results.deal_fields, results.position_of,
        tallies.empty_tallies, tallies.round_groups,
    )  # fmt: skip


ADAPTERS = {
    OHIO: _adapter(ohio_results, ohio_tallies),
    PESKAC: _adapter(peskac_results, peskac_tallies),
}


def adapter_for(rules: GameRules) -> Adapter:
    return ADAPTERS[family_of(rules)]


def empty_tallies(rules: GameRules) -> Any:
    return adapter_for(rules).empty_tallies(rules)
