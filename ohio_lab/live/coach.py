"""Hints, and the grade of each decision."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ohio_lab.analysis.advice import FEWEST_SAMPLES, Advice, advice_at
from ohio_lab.analysis.estimates import Option, Race, best_option
from ohio_lab.analysis.hindsight import par_scores
from ohio_lab.analysis.rivals import round_the_table
from ohio_lab.analysis.standings import is_decided
from ohio_lab.base.errors import BotError, InputError, whole_number
from ohio_lab.base.text import choose
from ohio_lab.bots.bot import Bot, compiled_policies
from ohio_lab.bots.naming import find_bots
from ohio_lab.bots.searcher import MAX_SAMPLES
from ohio_lab.bots.winning import GOALS
from ohio_lab.core.game import CardGame
from ohio_lab.core.round import Move, Round, as_set, move_name
from ohio_lab.live.players import USUAL_PERSON, PlayersSource
from ohio_lab.live.presenter import presenter_of
from ohio_lab.render.html import as_html
from ohio_lab.render.result import Result, ResultTable, counted
from ohio_lab.render.text import as_text

SAMPLES = 1_000
# The seeds are fixed, so a figure follows from what the player could see and from nothing else.
HINT_SEED = 1
QUICK_SHARE = 8  # a first, quick look takes one in so many of the samples
CLOSER_LOOK = 2  # times the samples, for a loss that might be only noise
SLIP, MISTAKE = 0.5, 2.0  # the least loss of each grade, in the units of any measure
GRADES_KEY = (
    f"Grades: best is the coach's move, close loses under {SLIP:g}, a slip under {MISTAKE:g}, "
    "and a mistake more."
)
DECISION_COLUMNS = ["When", "Chose", "Coach", "Lost", "Grade"]


class Measure(NamedTuple):
    """What a decision is graded by."""

    name: str
    unit: str  # follows a figure in a sentence
    sign: str  # and in a table
    meaning: str

    def loss_of(self, option: Option) -> tuple[float, float, float]:
        """Return what an option loses against the best, with its interval."""
        if self is WIN:
            return 100 * option.win_loss, 100 * option.win_loss_low, 100 * option.win_loss_high
        return option.loss, option.loss_low, option.loss_high


WIN = Measure(
    "win", "% in the chance of winning", "%",
    "A loss in % is of the chance of winning the game: 2% takes it from 30% to 28%.",
)  # fmt: skip
MARGIN = Measure(
    "margin", " points of margin", "",
    "A loss in points is of margin: your points less the others' average.",
)  # fmt: skip
POINTS = Measure("points", " points", "", "A loss in points is of your own score.")
MEASURES = (WIN, MARGIN, POINTS)


def measure_of(advice: Advice) -> Measure:
    """Go by the advice's goal, but by the margin once no move can change who is likely to win."""
    if advice.goal != "win":
        return POINTS if advice.goal == "points" else MARGIN
    return MARGIN if is_decided(advice._options) else WIN


class Decision(NamedTuple):
    """A move that had an alternative."""

    step: int  # how many moves came before it
    stage: int  # the trick or turn, from 1; 0 for the bid
    when: str  # the same in words
    move: Move
    advice: Advice

    @property
    def option(self) -> Option:
        return self.advice._option(self.move.value)

    @property
    def measure(self) -> Measure:
        return measure_of(self.advice)

    @property
    def loss(self) -> float:
        return self.measure.loss_of(self.option)[0]

    @property
    def least_loss(self) -> float:
        """The low end of the loss's interval."""
        return self.measure.loss_of(self.option)[1]

    @property
    def race(self) -> Race | None:
        """The move made and those that may yet be best, if that leaves any out."""
        options, loss_of = self.advice._options, self.measure.loss_of
        kept = [o.move for o in options if o is self.option or o.close or loss_of(o)[1] <= 0]
        return Race(self.advice._estimates, as_set(kept)) if len(kept) < len(options) else None

    @property
    def grade(self) -> str:
        """It follows from the loss as it is shown, and from nothing else."""
        if max(self.loss, self.option.loss) < 0.005:
            return "best"
        shown = round(self.loss, 1)
        return "close" if shown < SLIP else "slip" if shown < MISTAKE else "mistake"

    @property
    def is_flagged(self) -> bool:
        return self.grade in ("slip", "mistake")

    @property
    def cost(self) -> tuple[bool, float]:
        """What to sort by. Any loss of winning chance matters more than one of points."""
        return self.measure is WIN, self.loss

    @property
    def best(self) -> int:
        return self.move.value if self.grade == "best" else best_option(self.advice._options)

    @property
    def comment(self) -> str:
        if self.grade == "best":
            return f"the coach would {self.move.verb} {self.move} too."
        order = self.advice.verdict
        better = f"the coach would {order[0].lower()}{order[1:]}"
        own = f"{'A bid of ' if self.move.is_bid else ''}{self.move}"
        if not self.is_flagged:
            return f"{better} {own} is nearly as good."
        return f"{better} {own} loses {self.loss:.1f}{self.measure.unit}."

    @property
    def why(self) -> list[str]:
        """Set the move beside the coach's, or beside the runner-up if it is the coach's."""
        return self.advice._why(self.move.value)

    def cells(self) -> list[str]:
        """Put the decision in words, under `DECISION_COLUMNS`."""
        if self.grade == "best":
            return [self.when, str(self.move), "", "", self.grade]
        loss, low, high = (f"{max(end, 0):.1f}" for end in self.measure.loss_of(self.option))
        lost = loss + self.measure.sign + (f" ({low} to {high})" if low != high else "")
        return [self.when, str(self.move), move_name(self.best, self.move.is_bid), lost, self.grade]


def assumptions_in(decisions: Iterable[Decision]) -> str:
    return " ".join(dict.fromkeys(decision.advice.opponents for decision in decisions))


def key_to(decisions: Sequence[Decision]) -> str:
    """Say how to read these grades, and whom the coach took the others to be."""
    meanings = dict.fromkeys(decision.measure.meaning for decision in decisions)
    key = [GRADES_KEY, *meanings, "In brackets, where the true loss very likely lies."]
    return " ".join([*key, assumptions_in(decisions)]) if decisions else ""


@dataclass(frozen=True, repr=False)
class Verdict:
    """Some of one player's decisions."""

    headline: str
    decisions: list[Decision]
    why: Sequence[str] = ()  # for the one that matters most

    def _result(self) -> Result:
        table = ResultTable(DECISION_COLUMNS, [decision.cells() for decision in self.decisions])
        notes = [key_to(self.decisions)]
        return Result("", self.headline, bullets=self.why, table=table, notes=notes)

    def __repr__(self) -> str:
        return as_text(self._result())

    def _repr_html_(self) -> str:
        return str(as_html(self._result()))


def costliest_of(decisions: Iterable[Decision]) -> Decision | None:
    return max((d for d in decisions if d.is_flagged), key=lambda d: d.cost, default=None)


def losses_in(decisions: Sequence[Decision]) -> str:
    """Add up the flagged decisions in words, if there are any."""
    flagged = [decision for decision in decisions if decision.is_flagged]
    totals = {each: sum(d.loss for d in flagged if d.measure is each) for each in MEASURES}
    lost = " and ".join(f"{total:.1f}{each.unit}" for each, total in totals.items() if total)
    return lost and f"Lost {lost} on {len(flagged)} of {counted(len(decisions), 'decision')}."


class Coach:
    """Weighs moves for a goal, against the players that it takes to be at the table.

    Those are `opponents` if given, and otherwise the `bots` by seat, with None for the usual mix.
    `names`, by seat, are what hints call the players.
    """

    def __init__(
        self,
        game: CardGame,
        bots: Sequence[Bot | None],
        goal: str = "win",
        opponents: PlayersSource | None = None,
        samples: int | None = None,
        names: Sequence[str] = (),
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
            self.opponents = [*find_bots(opponents)]
            self.opponents_of(0, len(bots))  # refuses a list of the wrong length
            for bot in filter(None, self.opponents):
                compiled_policies(bot, game)  # refuses a bot that cannot play this game
        # In a hint, "you" is always the player to move.
        self._names = [None if name == USUAL_PERSON else name for name in names]
        self._advice: dict[object, Advice] = {}
        self._pars: dict[object, list[float]] = {}

    def opponents_of(self, seat: int, seats: int) -> list[Bot | None]:
        """Return whom a seat is taken to play against, by seat."""
        return round_the_table("opponents", self.opponents, seat, seats)

    def advice(self, round: Round, samples: int | None = None, race: Race | None = None) -> Advice:
        """Weigh the options of the player to move. Only what that player knows is passed on."""
        deal, samples = round.deal, samples or self.samples
        if (key := (deal, *round.moves, samples, race and race.moves)) not in self._advice:
            seats = [deal.seat_at(position) for position in deal.seats]
            bots = self.opponents_of(round.turn, len(seats))
            try:
                self._advice[key] = advice_at(
                    round.known, samples, HINT_SEED if samples == self.samples else samples,
                    goal=self.goal, opponents=[bots[seat] for seat in seats], rules=deal.game_rules,
                    names=[self._names[seat] for seat in seats if self._names], race=race,
                )  # fmt: skip
            except BotError as error:  # only in a sampled deal, so the real game can go on
                raise InputError(f"{error} Give the coach other opponents.") from error
        return self._advice[key]

    def par(self, round: Round, seat: int) -> float:
        """Return what `expert` scores in a seat with an average deal, among the same players."""
        deal, bots = round.deal, self.opponents_of(seat, len(round.deal.seats))
        if (key := (deal.rules, seat)) not in self._pars:
            self._pars[key] = par_scores(deal.rules, bots[seat + 1 :] + bots[:seat], self.goal)
        return self._pars[key][deal.position_of(seat)]

    def judge(self, before: Round, value: int) -> Decision:
        """Grade a move that the player to move might make, on as many deals as that takes."""
        presenter, move = (
            presenter_of(before),
            Move(before.turn, value, before.verb, before.receiver),
        )
        when = f"{presenter.stage_name} {presenter.stage}" if presenter.stage else "Bid"
        when += "" if before.receiver is None else f", {before.verb}"

        def judged(samples: int, earlier: Decision | None = None) -> Decision:
            advice = self.advice(before, samples, earlier and earlier.race)
            return Decision(len(before.moves), presenter.stage, when, move, advice)

        quick = judged(max(self.samples // QUICK_SHARE, FEWEST_SAMPLES))
        most_gain = -min(quick.measure.loss_of(option)[1] for option in quick.advice._options)
        if quick.least_loss >= MISTAKE or (quick.grade == "best" and most_gain < MISTAKE / 2):
            return quick
        decision = judged(self.samples, quick)
        # The best of many noisy options looks better than it is, so a doubtful loss gets new deals.
        is_doubtful = decision.is_flagged and decision.least_loss <= 0
        closer = min(CLOSER_LOOK * self.samples, MAX_SAMPLES)
        return judged(closer, decision) if is_doubtful else decision

    def decisions(self, round: Round, seat: int) -> list[Decision]:
        """Grade each of a seat's moves that was not forced."""
        replay, decisions = round.rewound(0), []
        for move in round.moves:
            if move.seat == seat and len(replay.legal) > 1:
                decisions.append(self.judge(replay, move.value))
            replay.apply(move.value)
        return decisions

    def verdict(self, round: Round, labels: list[str], seat: int) -> Verdict:
        presenter, decisions = presenter_of(round), self.decisions(round, seat)
        clean = (
            f"No slip or mistake{'' if presenter.has_met_aim(seat) else presenter.despite_failure}."
        )
        remark = losses_in(decisions) or clean
        worst = costliest_of(decisions)
        why = [f"{worst.when}: {worst.comment}", *worst.why] if worst else []
        return Verdict(f"{labels[seat]} {presenter.outcome_of(seat)}. {remark}", decisions, why)
