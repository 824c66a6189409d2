"""The two families of game, and the few steps that each offers under one name."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ohio_lab.core.dispatch import by_first_argument
from ohio_lab.core.jit import record_type
from ohio_lab.games.ohio import play as ohio_play
from ohio_lab.games.ohio import state as ohio_state
from ohio_lab.games.ohio import view as ohio_view
from ohio_lab.games.ohio.rules import Rules
from ohio_lab.games.peskac import play as peskac_play
from ohio_lab.games.peskac import state as peskac_state
from ohio_lab.games.peskac import view as peskac_view
from ohio_lab.games.peskac.rules import PeskacRules
from ohio_lab.games.rulebook import GameRules


@dataclass(frozen=True, eq=False)
class Family:
    name: str
    usual_rules: GameRules
    view: type
    view_type: Any
    round: np.dtype
    table: np.dtype
    deal: np.dtype

    @property
    def types(self) -> tuple[Any, ...]:
        return self.view_type, *map(record_type, (self.round, self.table, self.deal))


OHIO = Family(
    "ohio", Rules(), ohio_view.View, ohio_view.VIEW,
    ohio_state.ROUND, ohio_state.TABLE, ohio_state.DEAL,
)  # fmt: skip
PESKAC = Family(
    "peskac", PeskacRules(), peskac_view.PeskacView, peskac_view.VIEW,
    peskac_state.ROUND, peskac_state.TABLE, peskac_state.DEAL,
)  # fmt: skip
FAMILIES = (OHIO, PESKAC)


def family_of(rules: GameRules) -> Family:
    return PESKAC if isinstance(rules, PeskacRules) else OHIO


def family_at(rounds: Any) -> Family:
    """Return the family of a `ROUND` record, or of an array of them."""
    return PESKAC if rounds.dtype.names == PESKAC.round.names else OHIO


def by_family(ohio: Callable[..., Any], peskac: Callable[..., Any]) -> Callable[..., Any]:
    """Return one function for both. Its first argument, a view or a record, says which."""
    return by_first_argument(dict.fromkeys(OHIO.types, ohio) | dict.fromkeys(PESKAC.types, peskac))


deal_cards = by_family(ohio_play.deal_cards, peskac_play.deal_cards)
view_of = by_family(ohio_view.view_of, peskac_view.view_of)
apply_move = by_family(ohio_play.apply_move, peskac_play.apply_move)
is_over = by_family(ohio_play.is_over, peskac_play.is_over)
score = by_family(ohio_play.score, peskac_play.score)
