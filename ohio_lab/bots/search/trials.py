"""Trying moves in sampled worlds, with the same few steps in every game."""

from typing import Any

import numpy as np

from ohio_lab.bots.learned import expert, rollout
from ohio_lab.bots.peskac import expert as peskac_expert
from ohio_lab.bots.peskac import worlds as peskac_worlds
from ohio_lab.bots.reading import distinct_cards
from ohio_lab.bots.search import ohio_worlds
from ohio_lab.core.jit import Record, inline
from ohio_lab.games.family import by_family
from ohio_lab.games.peskac.minuses import HIGHEST, LOWEST
from ohio_lab.games.peskac.sevens import WINNERS_POINTS

PESKAC_SCORES = max(HIGHEST, WINNERS_POINTS) - LOWEST + 1


@inline
def _try_ohio(view: Any, brain: Record, search: Record, move: int, to_the_end: bool) -> None:
    rollout.try_move(brain, view.round_, search.deal, search.trial, move, to_the_end)


@inline
def _try_peskac(view: Any, brain: Record, search: Record, move: int, to_the_end: bool) -> None:
    peskac_expert.try_move(brain, view.round_, search.deal, search.trial, move)


@inline
def _peskac_outcome(view: Any, table: Record) -> int:
    """Number a score, and whether it came with first place or without K♠."""
    at = view.position
    is_success = table.places[at] == 1 if view.sevens else table.king_taker != at
    return table.points[at] - LOWEST + PESKAC_SCORES * is_success


options_of = by_family(expert.options_of, peskac_expert.options_of)
usual_move = by_family(
    lambda view, brain: expert.best_move(brain, view),
    lambda view, brain: peskac_expert.best_move(brain, view),
)
lay_out = by_family(ohio_worlds.lay_out, peskac_worlds.lay_out)
try_move = by_family(_try_ohio, _try_peskac)
_distinct_moves = by_family(
    lambda view: view.legal if view.bidding else distinct_cards(view), peskac_expert.options_of
)
_outcome = by_family(lambda view, table: table.tricks[view.position], _peskac_outcome)


@inline
def count_outcomes(
    view: Any, brain: Record, search: Record, worlds: int, counts: np.ndarray
) -> None:
    """Run one chain, and count in `counts[move, outcome]` how each legal move turns out."""
    distinct = _distinct_moves(view)
    for number in range(worlds):
        lay_out(view, brain, search, number)
        # Lowest first, so that a card follows the one that stands in for it.
        for move in range(len(counts)):
            if distinct >> move & 1:
                try_move(view, brain, search, move, True)
            if view.legal >> move & 1:
                counts[move, _outcome(view, search.trial.table)] += 1
