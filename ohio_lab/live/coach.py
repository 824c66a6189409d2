"""Hints, the grade of each decision, and what `expert` does with the same cards."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from html import escape
from typing import NamedTuple

from ohio_lab.analysis.advice import FEWEST_SAMPLES, Advice, advice_at
from ohio_lab.analysis.estimates import Option, best_option
from ohio_lab.base.errors import BotError, InputError, whole_number
from ohio_lab.base.text import choose, labels_for
from ohio_lab.bots.bot import Bot, compiled_policies
from ohio_lab.bots.naming import find_bot, find_bots
from ohio_lab.bots.searcher import MAX_SAMPLES
from ohio_lab.bots.winning import GOALS
from ohio_lab.core.game import CardGame
from ohio_lab.core.match import as_points
from ohio_lab.core.round import Move, Round, begin, move_name
from ohio_lab.live.players import PlayersSource, built_in_bot, recipes_in, seated, usual_bot
from ohio_lab.live.presenter import presenter_of
from ohio_lab.render.result import Summary, counted, with_interval
from ohio_lab.store.records import RecordedGame

SAMPLES = 1_000
# The seeds are fixed, so a figure follows from what the player could see and from nothing else.
FIRST_LOOK, SECOND_LOOK = 1, 2
DECIDED = 0.01  # a chance of winning, or of losing, that is too small to grade by
TRIFLE = 0.1  # in any measure's units
FLAGGED = ("slip", "mistake")
DECISION_COLUMNS = ["When", "Chose", "Coach", "Lost", "Grade"]


class Measure(NamedTuple):
    """What a decision is graded by."""

    name: str
    unit: str
    sign: str  # follows a figure
    serious: float  # the least loss that is a mistake
    meaning: str

    def loss_of(self, option: Option) -> tuple[float, float, float]:
        """Return what an option loses against the best, with its interval."""
        if self is WIN:
            return 100 * option.win_loss, 100 * option.win_loss_low, 100 * option.win_loss_high
        return option.loss, option.loss_low, option.loss_high


WIN = Measure(
    "win", "points of winning chance", "%", 1.0,
    "A loss in % is of the chance of winning the game: 2% takes it from 30% to 28%.",
)  # fmt: skip
MARGIN = Measure(
    "margin", "points of margin", "", 2.0,
    "A loss in points is of the margin over the others, which counts in a lone round and once "
    "the game is decided.",
)  # fmt: skip
POINTS = Measure("points", "expected points", "", 2.0, "A loss in points is of one's own score.")
MEASURES = (WIN, MARGIN, POINTS)


def measure_of(advice: Advice) -> Measure:
    """Go by the advice's goal, but by the margin once no move can change who is likely to win."""
    if advice.goal != "win":
        return POINTS if advice.goal == "points" else MARGIN
    chances = [option.win for option in advice._options]
    return MARGIN if max(chances) < DECIDED or min(chances) > 1 - DECIDED else WIN


class Decision(NamedTuple):
    """A move that had an alternative."""

    step: int  # how many moves came before it
    stage: int  # the trick or turn, from 1; 0 for the bid
    when: str  # the same in words
    move: Move
    advice: Advice

    @property
    def option(self) -> Option:
        return next(option for option in self.advice._options if option.move == self.move.value)

    @property
    def measure(self) -> Measure:
        return measure_of(self.advice)

    @property
    def loss(self) -> float:
        return self.measure.loss_of(self.option)[0]

    @property
    def grade(self) -> str:
        loss, low, _ = self.measure.loss_of(self.option)
        if max(loss, self.option.loss) < 0.005:
            return "best"
        if low <= 0 or loss < TRIFLE:
            return "close"
        return "slip" if loss < self.measure.serious else "mistake"

    @property
    def is_flagged(self) -> bool:
        return self.grade in FLAGGED

    @property
    def cost(self) -> tuple[bool, float]:
        """What to sort by. Any loss of winning chance matters more than one of points."""
        return self.measure is WIN, self.loss

    @property
    def best(self) -> int:
        return self.move.value if self.grade == "best" else best_option(self.advice._options)

    @property
    def comment(self) -> str:
        better = f"{self.move.verb} {move_name(self.best, self.move.is_bid)}"
        if self.grade == "best":
            return f"the coach would {better} too."
        cost = f"loses {self.loss:.1f} {self.measure.unit}" if self.is_flagged else "is as good"
        return (
            f"the coach would {better}, {'and' if self.is_flagged else 'but'} {self.move} {cost}."
        )

    @property
    def why(self) -> list[str]:
        """Set the move beside the coach's, or beside the runner-up if it is the coach's."""
        return self.advice._why(self.move.value)

    def cells(self) -> list[str]:
        """Put the decision in words, under `DECISION_COLUMNS`."""
        when = f"{self.when}, gift" if self.move.is_gift else self.when
        if self.grade == "best":
            return [when, str(self.move), "", "", self.grade]
        loss, low, high = (round(max(end, 0.0), 9) for end in self.measure.loss_of(self.option))
        figure, space, interval = with_interval(loss, low, high).partition(" ")
        lost = figure + self.measure.sign + space + interval
        return [when, str(self.move), move_name(self.best, self.move.is_bid), lost, self.grade]


def assumptions_in(decisions: Iterable[Decision]) -> str:
    return " ".join(dict.fromkeys(decision.advice.opponents for decision in decisions))


def key_to(decisions: Sequence[Decision]) -> str:
    """Say how to read these grades, and whom the coach took the others to be."""
    meanings = dict.fromkeys(decision.measure.meaning for decision in decisions)
    method = "In brackets, 95% intervals; “close” is within them."
    return " ".join([*meanings, method, assumptions_in(decisions)]) if decisions else ""


@dataclass(frozen=True, repr=False)
class Verdict:
    """Some of one player's decisions."""

    headline: str
    decisions: list[Decision]
    why: Sequence[str] = ()  # for the one that matters most

    def _summary(self) -> Summary:
        rows = [decision.cells() for decision in self.decisions]
        return Summary("", DECISION_COLUMNS, rows, key_to(self.decisions))

    def __repr__(self) -> str:
        return "\n\n".join(
            filter(None, [self.headline, "\n".join(self.why), self._summary().as_text()])
        )

    def _repr_html_(self) -> str:
        lines = "".join(f"<li>{escape(line)}</li>" for line in self.why)
        return f"<p><b>{escape(self.headline)}</b></p><ul>{lines}</ul>{self._summary().as_html()}"


def costliest_of(decisions: Iterable[Decision]) -> Decision | None:
    return max((d for d in decisions if d.is_flagged), key=lambda d: d.cost, default=None)


def losses_in(decisions: Sequence[Decision]) -> str:
    """Add up the flagged decisions in words, if there are any."""
    flagged = [decision for decision in decisions if decision.is_flagged]
    totals = {each: sum(d.loss for d in flagged if d.measure is each) for each in MEASURES}
    lost = " and ".join(f"{total:.1f} {each.unit}" for each, total in totals.items() if total)
    return lost and f"Lost {lost} on {len(flagged)} of {counted(len(decisions), 'decision')}."


class Coach:
    """Weighs moves for a goal, against the players that it takes to be at the table.

    Those are `opponents` if given, and otherwise the `bots` by seat, with None for the usual mix.
    """

    def __init__(
        self,
        game: CardGame,
        bots: Sequence[Bot | None],
        goal: str = "win",
        opponents: PlayersSource | None = None,
        samples: int | None = None,
    ) -> None:
        self.goal = choose("goal", goal, GOALS)
        samples = SAMPLES if samples is None else samples
        self.samples = whole_number("samples", samples, FEWEST_SAMPLES, MAX_SAMPLES)
        # Plain Python could remember the cards that it was shown in the coach's sampled deals.
        self.opponents = [
            None if bot and any(p.is_plain_python for p in compiled_policies(bot, game)) else bot
            for bot in bots
        ]
        if opponents is not None:
            self.opponents, seats = [*find_bots(opponents)], len(bots)
            if len(self.opponents) not in (1, seats - 1, seats):
                raise InputError(
                    f"As opponents, name one bot, {seats - 1} for the other seats, or {seats} "
                    f"for all; not {len(self.opponents)}."
                )
            for bot in filter(None, self.opponents):
                compiled_policies(bot, game)  # refuses a bot that cannot play this game
        self._advice: dict[object, Advice] = {}

    def opponents_of(self, seat: int, seats: int) -> list[Bot | None]:
        """Return whom a seat is taken to play against, by seat."""
        bots = self.opponents * (seats if len(self.opponents) == 1 else 1)
        return bots if len(bots) == seats else [*bots[:seat], None, *bots[seat:]]

    def advice(self, round: Round, seed: int = FIRST_LOOK) -> Advice:
        """Weigh the options of the player to move. Only what that player knows is passed on."""
        deal, key = round.deal, (round.deal, *round.moves, seed)
        if key not in self._advice:
            by_seat = self.opponents_of(round.turn, len(deal.seats))
            others = [by_seat[deal.seat_at(position)] for position in deal.seats]
            try:
                self._advice[key] = advice_at(
                    round.known, self.samples, seed, goal=self.goal, opponents=others,
                    rules=deal.game_rules,
                )  # fmt: skip
            except BotError as error:  # only in a sampled deal, so the real game can go on
                raise InputError(f"{error} Give the coach other opponents.") from error
        return self._advice[key]

    def judge(self, before: Round, value: int) -> Decision:
        """Grade a move that the player to move might make."""
        look, move = presenter_of(before), Move(before.turn, value, before.verb, before.receiver)
        when = f"{look.stage_name} {look.stage}" if look.stage else "Bid"
        first = Decision(len(before.moves), look.stage, when, move, self.advice(before))
        # The best of many noisy options looks better than it is, so a fresh sample must agree.
        return (
            first._replace(advice=self.advice(before, SECOND_LOOK)) if first.is_flagged else first
        )

    def decisions(self, round: Round, seat: int) -> list[Decision]:
        """Grade each of a seat's moves that was not forced."""
        replay, decisions = round.rewound(0), []
        for move in round.moves:
            if move.seat == seat and len(replay.legal) > 1:
                decisions.append(self.judge(replay, move.value))
            replay.apply(move.value)
        return decisions

    def verdict(self, round: Round, labels: list[str], seat: int) -> Verdict:
        look, decisions = presenter_of(round), self.decisions(round, seat)
        clean = f"No clear loss{'' if look.has_met_aim(seat) else look.despite_failure}."
        remark = losses_in(decisions) or clean
        worst = costliest_of(decisions)
        why = [f"{worst.when}: {worst.comment}", *worst.why] if worst else []
        return Verdict(f"{labels[seat]} {look.outcome_of(seat)}. {remark}", decisions, why)


class Accuracy(NamedTuple):
    """One player's game, beside `expert`'s with the same cards."""

    player: str
    rounds: int
    made: int
    score: float
    expert_made: int
    expert_score: float


@lru_cache(maxsize=16)
def _stand_in(recipe: str | None, game: CardGame) -> Callable[[Round], int]:
    return seated(built_in_bot(recipe) or find_bot(usual_bot(game)), game)


@lru_cache(maxsize=1024)
def _replayed_by(round: Round, recipes: tuple[str | None, ...]) -> Round:
    previous = round.deal.previous and _replayed_by(round.deal.previous, recipes)
    replay = begin(replace(round.deal, previous=previous))
    while not replay.is_over:
        replay.apply(_stand_in(recipes[replay.turn], round.game)(replay))
    return replay


def expert_replay(round: Round, recipes: Sequence[str | None], seat: int) -> Round:
    """Replay a deal with `expert` in `seat`, against the same built-in bots or else `expert`.

    The standings are those of replaying the game's earlier rounds in the same way.
    """
    return _replayed_by(round, tuple(None if n == seat else r for n, r in enumerate(recipes)))


def accuracy_of(game: RecordedGame, seat: int) -> Accuracy:
    def made_and_score(rounds: list[Round]) -> tuple[int, float]:
        made = sum(presenter_of(round).has_met_aim(seat) for round in rounds)
        return made, as_points(sum(round.score_of(seat) for round in rounds))

    replays = [expert_replay(round, recipes_in(game), seat) for round in game.rounds]
    own, experts = made_and_score(game.rounds), made_and_score(replays)
    return Accuracy(labels_for(game.names)[seat], len(game.rounds), *own, *experts)


def accuracy_summary(game: RecordedGame, seats: Sequence[int]) -> Summary:
    """Count each kind of round's aim apart. Where there is only one kind, give its rate too."""
    by_aim: dict[str, list[Round]] = {}
    for round in game.rounds:
        by_aim.setdefault(presenter_of(round).aims_met, []).append(round)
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
    note = "One game is a small sample: the coach's grades say more about skill."
    return Summary(presenter_of(game.rounds[0]).results_heading, columns, rows, note)
