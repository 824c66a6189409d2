"""Hints, the grade of each decision, and what `expert` does with the same cards."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ohio_lab.ai.naming import find_bot, is_built_in
from ohio_lab.analysis.advice import Advice, advice_at
from ohio_lab.analysis.options import Option, best_option
from ohio_lab.base.errors import InputError
from ohio_lab.base.text import labels_for
from ohio_lab.compiler.jit import records
from ohio_lab.live.look import look_of
from ohio_lab.live.players import recipes_in, seated, usual_bot
from ohio_lab.model.game import CardGame, game_of
from ohio_lab.model.match import as_points
from ohio_lab.model.rules import GameRules, rounds_of
from ohio_lab.model.steps import Position
from ohio_lab.stats.display import Summary, counted, with_interval
from ohio_lab.store.records import RecordedGame
from ohio_lab.store.replay import Move, Round, begin, move_name

SAMPLES = 1_000
# The seeds are fixed, so a figure follows from what the player could see and from nothing else.
FIRST_LOOK, SECOND_LOOK = 1, 2
TRIFLE, SERIOUS = 0.1, 2.0  # points
FLAGGED = ("slip", "mistake")
DECISION_COLUMNS = ["When", "Chose", "Coach", "Points lost", "Grade"]
GRADES_NOTE = (
    "Expected points, judged on what the player could see; in brackets, 95% intervals. "
    "“Close” is within the sampling noise."
)


class Decision(NamedTuple):
    """A move that had an alternative."""

    step: int  # how many moves came before it
    stage: int  # the trick or turn, from 1; 0 for the bid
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

    def cells(self) -> list[str]:
        """Put the decision in words, under `DECISION_COLUMNS`."""
        when = f"{self.when}, gift" if self.move.is_gift else self.when
        if self.grade == "best":
            return [when, str(self.move), "", "", self.grade]
        loss = with_interval(self.loss, self.loss_low, self.loss_high)
        if self.loss_high - self.loss_low < 1e-9:
            loss = f"{self.loss:.1f}"
        return [when, str(self.move), move_name(self.best, self.move.is_bid), loss, self.grade]


class Verdict(NamedTuple):
    """One player's round."""

    headline: str
    decisions: list[Decision]


class Accuracy(NamedTuple):
    """One player's game, beside `expert`'s with the same cards."""

    player: str
    rounds: int
    made: int
    score: float
    expert_made: int
    expert_score: float


@lru_cache(maxsize=2048)
def _advice(rules: GameRules, known: bytes, samples: int, seed: int) -> Advice:
    deals = records(game_of(rules).deal)
    deals[:] = np.frombuffer(known, deals.dtype)
    return advice_at(Position(rounds_of(rules)[:1], deals), samples, seed)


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
    best = move.value if grade == "best" else best_option(options)
    look = look_of(before)
    when = f"{look.stage_name} {look.stage}" if look.stage else "Bid"
    losses = (max(loss, 0.0) for loss in (made.loss, made.loss_low, made.loss_high))
    return Decision._make([len(before.moves), look.stage, when, move, best, *losses, grade, seed])


def decisions_of(round: Round, seat: int, samples: int = SAMPLES) -> list[Decision]:
    """Grade each of a seat's moves that was not forced."""
    replay, decisions = round.rewound(0), []
    for move in round.moves:
        if move.seat == seat and len(replay.legal) > 1:
            decisions.append(_judged(replay, move, samples))
        replay.apply(move.value)
    return decisions


def verdict_on(round: Round, labels: list[str], seat: int, samples: int) -> Verdict:
    look, decisions = look_of(round), decisions_of(round, seat, samples)
    if flagged := [decision for decision in decisions if decision.is_flagged]:
        lost = sum(decision.loss for decision in flagged)
        of_all = f"{len(flagged)} of {counted(len(decisions), 'decision')}"
        remark = f"Lost {lost:.1f} expected points on {of_all}."
    else:
        remark = f"No clear loss{'' if look.has_met_aim(seat) else look.despite_failure}."
    return Verdict(f"{labels[seat]} {look.outcome_of(seat)}. {remark}", decisions)


@lru_cache(maxsize=16)
def _stand_in(recipe: str | None, game: CardGame) -> Callable[[Round], None]:
    if recipe is not None and is_built_in(recipe):
        with suppress(InputError):  # its weights may be gone
            return seated(find_bot(recipe), game)
    return seated(find_bot(usual_bot(game)), game)


@lru_cache(maxsize=1024)
def _replayed_by(round: Round, recipes: tuple[str | None, ...]) -> Round:
    previous = round.deal.previous and _replayed_by(round.deal.previous, recipes)
    replay = begin(replace(round.deal, previous=previous))
    while not replay.is_over:
        _stand_in(recipes[replay.turn], round.game)(replay)
    return replay


def expert_replay(round: Round, recipes: Sequence[str | None], seat: int) -> Round:
    """Replay a deal with `expert` in `seat`, against the same built-in bots or else `expert`.

    The standings are those of replaying the game's earlier rounds in the same way.
    """
    return _replayed_by(round, tuple(None if n == seat else r for n, r in enumerate(recipes)))


def accuracy_of(game: RecordedGame, seat: int) -> Accuracy:
    def made_and_score(rounds: list[Round]) -> tuple[int, float]:
        made = sum(look_of(round).has_met_aim(seat) for round in rounds)
        return made, as_points(sum(round.score_of(seat) for round in rounds))

    replays = [expert_replay(round, recipes_in(game), seat) for round in game.rounds]
    own, experts = made_and_score(game.rounds), made_and_score(replays)
    return Accuracy(labels_for(game.names)[seat], len(game.rounds), *own, *experts)


def accuracy_summary(game: RecordedGame, seats: Sequence[int]) -> Summary:
    """Count each kind of round's aim apart. Where there is only one kind, give its rate too."""
    by_aim: dict[str, list[Round]] = {}
    for round in game.rounds:
        by_aim.setdefault(look_of(round).aims_met, []).append(round)
    stand_in = f"{usual_bot(game.rounds[0].game)}, same cards"
    has_rate, rows = len(by_aim) == 1, []
    for seat in seats:
        whole = accuracy_of(game, seat)
        parts = [accuracy_of(game._replace(rounds=rounds), seat) for rounds in by_aim.values()]
        for name, made, score in (
            (whole.player, [part.made for part in parts], whole.score),
            (stand_in, [part.expert_made for part in parts], whole.expert_score),
        ):
            counts = [f"{n} of {part.rounds}" for n, part in zip(made, parts, strict=True)]
            rate = [f"{made[0] / whole.rounds:.0%}"] if has_rate else []
            rows.append([name, *counts, *rate, str(score)])
    columns = ["Player", *by_aim, *(["Rate"] if has_rate else []), "Score"]
    note = "One game is a small sample: points lost say more about skill than this does."
    return Summary(look_of(game.rounds[0]).results_heading, columns, rows, note)
