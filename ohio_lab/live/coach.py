"""Hints, the grade of each decision, and what `expert` does with the same cards."""

from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ohio_lab.ai.naming import find_bot, is_built_in
from ohio_lab.analysis.advice import Advice, advice_at
from ohio_lab.analysis.options import Option
from ohio_lab.base.errors import InputError
from ohio_lab.compiler.jit import records
from ohio_lab.engine.seating import SeatedBot
from ohio_lab.live.players import USUAL_BOT, ready
from ohio_lab.live.records import Entry
from ohio_lab.live.rounds import Move, Round, move_name
from ohio_lab.model.game import CardGame, game_of
from ohio_lab.model.rules import GameRules, rounds_of
from ohio_lab.model.steps import Position

SAMPLES = 1_000
# The seeds are fixed, so a figure follows from what the player could see and from nothing else.
FIRST_LOOK, SECOND_LOOK = 1, 2
TRIFLE, SERIOUS = 0.1, 2.0  # points
FLAGGED = ("slip", "mistake")


class Decision(NamedTuple):
    """A move that had an alternative."""

    step: int  # how many moves came before it
    stage: int  # the trick, or in Sevens the turn, from 1; 0 for the bid
    when: str  # the same in words
    move: Move
    best: int
    loss: float
    loss_low: float
    loss_high: float
    grade: str  # best, close, slip or mistake
    seed: int  # of the sample that the figures come from

    @property
    def is_flagged(self) -> bool:
        return self.grade in FLAGGED

    @property
    def best_name(self) -> str:
        return move_name(self.best, self.move.is_bid)


class Result(NamedTuple):
    made: bool  # the bid, or whatever else is the round's aim
    score: int  # in hundredths


def result_of(round: Round, seat: int) -> Result:
    return Result(round.has_met_aim(seat), round.score_of(seat))


@lru_cache(maxsize=2048)
def _advice(rules: GameRules, known: bytes, samples: int, seed: int) -> Advice:
    deals = records(game_of(rules).deal)
    deals[:] = np.frombuffer(known, deals.dtype)
    return advice_at(Position(rounds_of(rules), deals), samples, seed)


def advice_for(round: Round, samples: int = SAMPLES, seed: int = FIRST_LOOK) -> Advice:
    """Weigh the options of the player to move. Only what that player knows is passed on."""
    return _advice(round.deal.rules, round.known, samples, seed)


def options_for(round: Round, samples: int = SAMPLES, seed: int = FIRST_LOOK) -> list[Option]:
    return advice_for(round, samples, seed)._options


def grade_of(option: Option) -> str:
    if option.loss < 0.005:
        return "best"
    if option.loss_low <= 0 or option.loss < TRIFLE:
        return "close"
    return "slip" if option.loss < SERIOUS else "mistake"


def _judged(before: Round, move: Move, samples: int) -> Decision:
    # The best of many noisy options looks better than it is, so a fresh sample must agree.
    for seed in (FIRST_LOOK, SECOND_LOOK):
        options = options_for(before, samples, seed)
        made = next(option for option in options if option.move == move.value)
        if grade_of(made) not in FLAGGED:
            break
    grade = grade_of(made)
    best = move.value if grade == "best" else next(o.move for o in options if o.best)
    when = f"{before.stage_name} {before.stage}" if before.stage else "Bid"
    losses = (max(loss, 0.0) for loss in (made.loss, made.loss_low, made.loss_high))
    return Decision._make([len(before.moves), before.stage, when, move, best, *losses, grade, seed])


def decisions_of(round: Round, seat: int, samples: int = SAMPLES) -> list[Decision]:
    """Grade each of a seat's moves that was not forced."""
    replay, decisions = round.rewound(0), []
    for move in round.moves:
        if move.seat == seat and len(replay.legal) > 1:
            decisions.append(_judged(replay, move, samples))
        replay.make(move.value)
    return decisions


@lru_cache(maxsize=16)
def _stand_in(recipe: str | None, family: CardGame) -> SeatedBot:
    if recipe is not None and is_built_in(recipe):
        with suppress(InputError):  # its weights may be gone
            return ready(find_bot(recipe), family)
    return ready(find_bot(USUAL_BOT), family)


@lru_cache(maxsize=1024)
def _replayed_by(round: Round, recipes: tuple[str | None, ...]) -> Round:
    replay = round.rewound(0)
    while not replay.is_over:
        replay.make_by(_stand_in(recipes[replay.turn], game_of(round.deal.rules)))
    return replay


def par_of(entry: Entry, seat: int) -> Result:
    """Replay a deal with `expert` in `seat`, against the same built-in bots or else `expert`."""
    recipes = tuple(None if other == seat else r for other, r in enumerate(entry.recipes))
    return result_of(_replayed_by(entry.round, recipes), seat)
