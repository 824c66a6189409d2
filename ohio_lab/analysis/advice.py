"""What should I bid, or play, here?"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

from ohio_lab.analysis.estimates import Option, OptionEstimates, Race, best_option, weigh_options
from ohio_lab.analysis.reasons import (
    CLEAR_GAIN,
    NOTICEABLE,
    Reasons,
    Trial,
    adviser_for,
    compared,
    percent,
    tenths,
)
from ohio_lab.analysis.rivals import Rival, round_the_table, seating_in_words
from ohio_lab.analysis.standings import is_decided, standing_in_words
from ohio_lab.base.errors import InputError, seed_or_fresh, whole_number
from ohio_lab.base.files import PathSource
from ohio_lab.bots.bot import Bot
from ohio_lab.bots.built_in import rival_models, rollout_bot
from ohio_lab.bots.naming import BotSource, find_bots, is_built_in
from ohio_lab.bots.searcher import MAX_SAMPLES, searching_policy
from ohio_lab.cards.notation import Cards, code
from ohio_lab.core.game import NOT_GIVEN, TypedPosition, game_at, read_position
from ohio_lab.core.match import has_standings
from ohio_lab.core.presets import RulesSource
from ohio_lab.core.presets import rules as find_rules
from ohio_lab.core.round import move_name
from ohio_lab.core.rules import GameRules
from ohio_lab.core.steps import Position
from ohio_lab.core.typed_lists import read_bids, read_names, read_scores
from ohio_lab.render.chart import Bars
from ohio_lab.render.result import CardShares, Column, Measurement, Result, ResultTable, TableEntry
from ohio_lab.render.showing import Charted
from ohio_lab.stats.intervals import end_names

if TYPE_CHECKING:
    import pandas as pd

SAMPLES, FEWEST_SAMPLES = 4_000, 40

POINTS = Column("expected_score", "Points", ".2f")
MARGIN = Column(
    "margin", "Margin", "+.2f", "Margin is your points this round less the others' average."
)
WIN = Column("win", "Wins the game", ".1%")
GOALS = {
    "win": (WIN, "your chance of winning the game"),
    "margin": (MARGIN, "your margin"),
    "points": (POINTS, "your own points"),
}


@dataclass(frozen=True, repr=False, eq=False)
class Advice(Charted):
    """The best move of a position, why, and what every move is worth.

    `opponents` says who was taken to sit where.
    """

    opponents: str
    seed: int
    _estimates: OptionEstimates
    _position: Position
    _names: Sequence[str | None]  # by position

    @property
    def best(self) -> int | str:
        """A bid, or a card such as `"9H"`."""
        return self._code(best_option(self._options))

    @property
    def goal(self) -> str:
        """What `best` is best for: `"win"`, `"points"`, or in a lone round `"margin"`."""
        return self._estimates.aim

    @property
    def samples(self) -> int:
        """How many deals were sampled; 0 if the chances and the points are counted exactly."""
        return 0 if self._estimates.is_exact else self._estimates.worlds

    @property
    def verdict(self) -> str:
        """The advice in one sentence, such as "Duck with 3♥."."""
        reasons, (best, *others) = self._reasons, self._reasons.trials
        # A forced card has no purpose to name.
        is_chosen = others or self._is_bid
        return f"{reasons.idea(best).order if is_chosen else f'{reasons.verb} {best.name}'}."

    @property
    def why(self) -> list[str]:
        """A few sentences on what the best move does, and on what bears on the choice."""
        return self._why()

    @property
    def table(self) -> pd.DataFrame:
        """Each legal move's chance of success, expected score, margin, and loss against the best.

        A card has its `idea`, and given scores there is the chance of winning too. `close` marks
        the moves that cannot be told apart from the best.
        """
        import pandas as pd

        return pd.DataFrame(self._records())

    @property
    def _options(self) -> list[Option]:
        return self._estimates.options

    @cached_property
    def _is_bid(self) -> bool:
        return bool(self._position.view.bidding)

    def _code(self, move: int) -> int | str:
        return move if self._is_bid else code(move)

    def _option(self, move: int) -> Option:
        return next(option for option in self._options if option.move == move)

    @cached_property
    def _reasons(self) -> Reasons:
        def trial(option: Option) -> Trial:
            endings = self._estimates.endings[option.move]
            return Trial(move_name(option.move, self._is_bid), option, endings)

        def rank(trial: Trial) -> tuple[float, ...]:
            option = self._option(trial.move)
            return not option.best, option.win_loss if self.goal == "win" else 0, option.loss

        trials = sorted(map(trial, sorted(self._options)), key=rank)
        return replace(adviser_for(self._position.view).reasons(), names=self._names, trials=trials)

    def _trial(self, move: int) -> Trial:
        return next(trial for trial in self._reasons.trials if trial.move == move)

    def _idea(self, move: int) -> str:
        return "" if self._is_bid else self._reasons.idea(self._trial(move)).name

    def _certain(self, move: int, measure: str) -> bool | None:
        """Say whether a move's `chance` or `win` is all or nothing, whatever anybody does."""
        if measure == WIN.name:
            return self._reasons.wins_game(move)
        return self._reasons.meets_aim(move) if measure == "chance" else None

    @property
    def _trick_chances(self) -> dict[int, float]:
        """For a bid: how often each card of the hand, by its number, takes a trick."""
        return self._reasons.trick_chances()

    def _why(self, move: int | None = None) -> list[str]:
        """Explain the best move beside a legal `move`; beside the runner-up, if it is the best."""
        reasons, estimates = self._reasons, self._estimates
        best, remarks = reasons.trials[0], reasons.remarks()
        if estimates.runner_up is None:
            return ["You have no other choice.", *remarks]
        is_named = move not in (None, best.move)
        other = self._trial(estimates.runner_up if move is None or not is_named else move)
        other = other if is_named else reasons.foil(other)
        if other.move in estimates.equals:
            return [*reasons.lines([best]), f"{reasons.called(other)} comes to the same."]
        # Figures that differ only by noise, or those of a hopeless bid, would explain nothing.
        is_hopeless = self._is_bid and other.option.chance < NOTICEABLE
        is_close = self._option(other.move).close and not self._is_bid
        shown = [best] if (is_hopeless or is_close) and not is_named else [best, other]
        return [*reasons.lines(shown), *self._deciding_lines(best, other), *remarks]

    def _deciding_lines(self, best: Trial, other: Trial) -> list[str]:
        """Say what settles the choice, where the round's own points do not."""
        chosen, rejected = self._option(best.move), self._option(other.move)
        gain, name = rejected.expected_score - chosen.expected_score, self._reasons.called(other)
        is_safer = rejected.chance - chosen.chance >= NOTICEABLE and gain > -CLEAR_GAIN
        tempts = (gain >= CLEAR_GAIN or is_safer) and not rejected.close
        is_for_win = self.goal == "win"
        lines = standing_in_words(self._reasons, self._options, tempts) if is_for_win else []
        if rejected.close:
            return [f"{name} is about as good.", *lines]
        if is_for_win and not is_decided(self._options):
            is_clear = lines and rejected.win_loss >= NOTICEABLE
            return [*lines, self._winning_line(best, other)] if tempts or is_clear else lines
        if tempts and self.goal != "points" and rejected.loss > 0:
            theirs = tenths(gain + chosen.margin - rejected.margin)
            own = f"gain you {tenths(gain)} points, but" if gain >= CLEAR_GAIN else "gain"
            lines.append(f"{name} would {own} the others {theirs} on average.")
        return lines

    def _winning_line(self, best: Trial, other: Trial) -> str:
        ours, theirs = (self._option(trial.move).win for trial in (best, other))
        if percent(ours) == percent(theirs):
            return f"{self._reasons.called(other)} wins the game a little less often."
        return compared(
            "You", "win the game", [best, other], lambda trial: self._option(trial.move).win,
            lambda move: self._certain(move, WIN.name),
        )  # fmt: skip

    def _figure(self, option: Option, column: Column) -> tuple[float, float, float]:
        """Return a figure with its interval, which has no width if the figure is certain."""
        value, ends = getattr(option, column.name), end_names(column.name.removeprefix("expected_"))
        ranges = self._reasons.score_ranges(option.move) if column is POINTS else None
        is_fixed = ranges is not None and len(set(ranges[self._position.view.position])) == 1
        is_certain = is_fixed or self._certain(option.move, column.name) is not None
        low, high = (value if is_certain else getattr(option, end) for end in ends)
        return value, low, high

    @property
    def _measures(self) -> list[Column]:
        chance = Column("chance", f"Chance of {self._reasons.aim}", ".0%")
        wins = [WIN] if has_standings(self._position.view.table_.match) else []
        return [chance, POINTS, MARGIN, *wins]

    def _records(self) -> list[dict[str, object]]:
        measures, records = self._measures, []
        names = [name for name in Option._fields if WIN in measures or not name.startswith("win")]
        for option in self._options:
            record = {name: getattr(option, name) for name in names}
            for column in measures:
                ends = end_names(column.name.removeprefix("expected_"))
                record.update(zip(ends, self._figure(option, column)[1:], strict=True))
            idea = {} if self._is_bid else {"idea": self._idea(option.move)}
            records.append(record | {"move": self._code(option.move)} | idea)
        return records

    def _entry(self, option: Option, column: Column) -> TableEntry:
        figure = Measurement(*self._figure(option, column), column.style)
        if (known := self._certain(option.move, column.name)) is not None:
            return "certain" if known else "none"
        if column is WIN and figure.low == figure.high and figure.value in (0, 1):
            return "over 99%" if figure.value else "under 1%"
        return figure

    def _result(self) -> Result:
        reasons, options, measures = self._reasons, self._options, self._measures
        if {self._certain(option.move, "chance") for option in options} in ({True}, {False}):
            measures = measures[1:]
        rows = [
            [
                self._trial(option.move).name,
                *filter(None, [self._idea(option.move)]),
                *(self._entry(option, column) for column in measures),
            ]
            for option in options
        ]
        headings = [reasons.heading, *["Idea"] * (not self._is_bid), *(m.label for m in measures)]
        best_row = [option.best for option in options].index(True)
        chances = self._trick_chances
        caption = "How often each card takes a trick, if you play for that bid."
        return Result(
            f"{reasons.situation}.",
            self.verdict,
            cards=CardShares(chances, "Takes", caption) if len(chances) > 1 else None,
            bullets=self.why,
            table=ResultTable(headings, rows, best_row, [MARGIN.meaning]),
            notes=[f"Ranked by {GOALS[self.goal][1]}. {self._method} {self.opponents}"],
        )

    @property
    def _method(self) -> str:
        sample = f"{self._estimates.worlds:,} sampled deals, seed {self.seed}."
        exact = "Exact chances and points; the rest is from"
        return f"{'From' if self.samples else exact} {sample}"

    def _chart(self) -> Bars:
        measure, heading = GOALS[self.goal][0], self._reasons.heading
        names = {option: self._trial(option.move).name for option in self._options}
        value, low, high = zip(*(self._figure(option, measure) for option in names), strict=True)
        return Bars(
            f"What each {heading.lower()} is worth",
            {"move": list(names.values()), measure.name: value, "low": low, "high": high},
            Column("move", heading),
            measure,
            note=f"{self._reasons.situation}. {self.verdict} {self._method}",
            upright=True,
            strong=[name for option, name in names.items() if option.best],
            muted=[name for option, name in names.items() if not (option.best or option.close)],
        )

    def _frame(self) -> pd.DataFrame:
        return self.table


def advise(
    hand: Cards,
    trump: str | None = NOT_GIVEN,
    *,
    bids: str | Iterable[int] = (),
    moves: Cards = (),
    seen: Cards = (),
    round: int | None = None,
    scores: str | Iterable[float] | None = None,
    goal: str = "win",
    opponents: BotSource | Iterable[BotSource] | None = None,
    names: str | Iterable[str] = (),
    rules: RulesSource = "ohio",
    samples: int = SAMPLES,
    weights: PathSource | None = None,
    seed: int | None = None,
    threads: int | None = None,
) -> Advice:
    """Weigh every legal bid or card for the player to move.

    `hand` is what the player still holds. `trump` is the turned card, a suit, or `None`. `bids`
    are those made so far, and `moves` the cards played so far, in order. In a forehead or blind
    round a bidder's `hand` is empty, and `seen` lists any cards on the others' foreheads.

    Minuses and Sevens need only `hand` and `moves`. In Sevens a gift is `>KS`, or `>?` if it was
    not seen, and a last `>` asks which card to give.

    Given the `round` and the `scores` before it, the best move is the one most likely to win the
    game; otherwise it has the best margin over the others. `goal="points"` seeks only one's own.
    `opponents` is one bot, or one for each other player; by default, a mix. `names` are what to
    call them. A list of the others alone goes round from your left. A list of everyone starts with
    the first bidder, or in Peskac with the holder of the opening card.

    >>> advise("AS KS", "7S", opponents="novice", samples=200, seed=1).best
    2
    """
    samples = whole_number("samples", samples, FEWEST_SAMPLES, MAX_SAMPLES)
    totals = None if scores is None else read_scores(scores)
    typed = TypedPosition(hand, trump, read_bids(bids), moves, seen, round, totals)
    position = read_position(house_rules := find_rules(rules), typed)
    others = None if opponents is None else find_bots(opponents)
    called = read_names(names)
    if len(called) == 1 < house_rules.players - 1:
        raise InputError(f"Name each of the other {house_rules.players - 1} players, or none.")
    seed = seed_or_fresh(seed)
    return advice_at(position, samples, seed, weights, threads, goal, others, house_rules, called)


def advice_at(
    position: Position,
    samples: int,
    seed: int,
    weights: PathSource | None = None,
    threads: int | None = None,
    goal: str = "win",
    opponents: Sequence[Bot | None] | None = None,
    rules: GameRules | None = None,
    names: Sequence[str | None] = (),
    race: Race | None = None,
) -> Advice:
    """Weigh the options of a checked position. Only the view of the player to move is read.

    `opponents` and `names` are as `round_the_table` takes them. None stands for the usual mix.
    `rules` are the whole game's. Without them the chance of winning is the bots' rough estimate.
    """
    view, game = position.view, game_at(position.rounds)
    own, players = int(view.position), int(view.players)
    bots = round_the_table("opponents", opponents or [None], own, players)
    bots[own] = None
    called = round_the_table("names", names, own, players) if names else _own_names(bots)
    from_left = [(own + after) % players for after in range(1, players)]
    rivals = [Rival(called[at], rival_models(game, bots[at], weights)) for at in from_left]
    mixes = [rival.mix for rival in rivals]
    searcher = searching_policy(game, rollout_bot(game, weights, goal), mixes, goal, samples)
    weighed = weigh_options(position, searcher, samples, seed, threads, not any(bots), rules, race)
    assumed = f"Assumes that {seating_in_words(rivals)}, and that you play on as expert does."
    if weighed.is_exact:
        assumed = "Assumes that each opponent bids for their own best expected score"
        assumed += ", on the cards that they see." if view.hand == 0 else "."
    if weights is not None:
        assumed += f" expert has the weights {weights}."
    return Advice(assumed, seed, weighed, Position(position.rounds, position.deals.copy()), called)


def _own_names(bots: Sequence[Bot | None]) -> list[str | None]:
    """Return the name of each bot that has one to itself, as one fitted to a person does."""
    return [
        bot.name if bot and bots.count(bot) == 1 and not is_built_in(bot.name) else None
        for bot in bots
    ]
