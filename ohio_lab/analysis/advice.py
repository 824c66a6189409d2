"""What should I bid, or play, here?"""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from ohio_lab.analysis.estimates import Option, OptionEstimates, best_option, weigh_options
from ohio_lab.analysis.reasons import Trial, adviser_for, listed
from ohio_lab.base.errors import InputError, brief, seed_or_fresh, whole_number
from ohio_lab.base.files import PathSource
from ohio_lab.bots.bot import Bot
from ohio_lab.bots.built_in import rival_models, rollout_bot
from ohio_lab.bots.naming import BotSource, find_bots
from ohio_lab.bots.searcher import MAX_SAMPLES, Mix, searching_policy
from ohio_lab.cards.notation import Cards, code, show
from ohio_lab.core.game import NOT_GIVEN, TypedPosition, game_at, read_position
from ohio_lab.core.presets import RulesSource
from ohio_lab.core.presets import rules as find_rules
from ohio_lab.core.rules import GameRules
from ohio_lab.core.steps import Position
from ohio_lab.render.chart import Bars, Chart
from ohio_lab.render.result import CardShares, Column, Result, table_of
from ohio_lab.render.showing import Charted
from ohio_lab.stats.tables import frame

if TYPE_CHECKING:
    import pandas as pd

SAMPLES, FEWEST_SAMPLES = 4_000, 40
MARGIN = Column(
    "margin", "Margin over the others", "+.2f",
    "The margin is your score for the round, less the average of the other players' scores.",
)  # fmt: skip
# By what the best move is best for: those words, and the measure.
AIMS = {
    "win": ("the chance of winning", Column("win", "Chance of winning", ".1%")),
    "margin": ("the margin over the others", MARGIN),
    "points": ("your own points", Column("expected_score", "Expected score", ".2f")),
}
HAND_CAPTION = "How often each card takes a trick."


@dataclass(frozen=True, repr=False, eq=False)
class Advice(Charted):
    """`best` is a bid, or a card such as `"9H"`. `opponents` says what was assumed of them."""

    best: int | str
    opponents: str
    seed: int
    samples: int  # 0 if the chances and the expected scores are exact
    _situation: str
    _is_bid: bool
    _verb: str
    _success: str  # what `chance` is the chance of
    _estimates: OptionEstimates
    _position: Position

    @property
    def goal(self) -> str:
        """What `best` is best for: `"win"`, `"points"`, or in a lone round `"margin"`."""
        return self._estimates.aim

    @property
    def _options(self) -> list[Option]:
        return self._estimates.options

    def _move(self, option: Option, card_form: Any = code) -> Any:
        return option.move if self._is_bid else card_form(option.move)

    def _trial(self, move: int) -> Trial:
        options = sorted(self._options)
        number = [option.move for option in options].index(move)
        endings = {name: field[:, number] for name, field in self._estimates.endings.items()}
        return Trial(str(self._move(options[number], show)), options[number], endings)

    def _why(self, move: int | None = None) -> list[str]:
        """Explain the best move beside a legal `move`; beside the runner-up, if it is the best."""
        best = best_option(self._options)
        other = self._estimates.runner_up if move in (None, best) else move
        trials = [self._trial(each) for each in (best, other) if each is not None]
        reasons = adviser_for(self._position.view).reasons()
        if other in self._estimates.equals:
            same = f"{listed(trial.name for trial in trials)} come to the same in every deal."
            return [same, *reasons.lines(trials[:1])[:2]]
        return reasons.lines(trials)

    @property
    def why(self) -> list[str]:
        """Two or three lines on what the best move does in the deals, beside the runner-up."""
        return self._why()

    @property
    def _trick_chances(self) -> dict[int, float]:
        """For a bid: how often each card of the hand, by its number, takes a trick."""
        best = self._trial(best_option(self._options))
        return adviser_for(self._position.view).reasons().trick_chances(best)

    def _records(self) -> list[dict[str, Any]]:
        is_lone = np.isnan(self._options[0].win)
        names = [name for name in Option._fields if not (is_lone and name.startswith("win"))]
        return [
            {name: getattr(option, name) for name in names} | {"move": self._move(option)}
            for option in self._options
        ]

    @property
    def table(self) -> pd.DataFrame:
        """Each legal move's chance of success, expected score, margin, and loss against the best.

        Given scores, it has the chance of winning too. `close` marks the moves that cannot be told
        apart from the best.
        """
        return frame(self._records())

    def _frame(self) -> pd.DataFrame:
        return self.table

    def _columns(self) -> dict[str, list[object]]:
        """Return the table as people see it."""
        records = self._records()
        columns = {name: [record[name] for record in records] for name in records[0]}
        return columns | {"move": [str(self._move(option, show)) for option in self._options]}

    def _chart(self) -> Chart:
        kind, columns = "Bid" if self._is_bid else "Card", self._columns()
        options = {
            f"{move}\n{100 * option.chance:.0f}": option
            for move, option in zip(columns["move"], self._options, strict=True)
        }
        return Bars(
            f"What each {kind.lower()} is worth",
            columns | {"move": list(options)},
            Column("move", f"{kind}, and the % chance of {self._success}"),
            AIMS[self.goal][1],
            note=f"{self._situation}.",
            upright=True,
            strong=[key for key, option in options.items() if option.best],
            muted=[key for key, option in options.items() if not (option.best or option.close)],
        )

    def _verdict(self) -> str:
        best = self._move(next(option for option in self._options if option.best), show)
        close = [str(self._move(option, show)) for option in self._options if option.close]
        if not close:
            return f"{self._verb} {best}."
        return f"{self._verb} {best}, though {listed(close)} cannot be told apart from it."

    def _result(self) -> Result:
        columns = [
            Column("move", "Bid" if self._is_bid else "Card"),
            Column("chance", f"Chance of {self._success}", ".1%"),
            *(AIMS[aim][1] for aim in ("points", "margin", "win")),
        ]
        best = [option.best for option in self._options].index(True)
        method = f"{self._estimates.worlds:,} sampled deals, seed {self.seed}"
        if not self.samples:
            method = f"Exact chances and expected scores; the rest from {method}"
        chances = self._trick_chances
        return Result(
            f"{self._situation}. {self._verdict()}",
            cards=CardShares(chances, "Takes", HAND_CAPTION) if len(chances) > 1 else None,
            bullets=self.why,
            table=table_of(self._columns(), columns, best),
            notes=[f"The best is for {AIMS[self.goal][0]}. {method}. {self.opponents}"],
        )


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
    `opponents` is one bot, or one for each other player; by default, a mix. Lists of players start
    with the first bidder, or in Peskac with the holder of the opening card.

    >>> advise("AS KS", "7S", opponents="novice", samples=200, seed=1).best
    2
    """
    samples = whole_number("samples", samples, FEWEST_SAMPLES, MAX_SAMPLES)
    totals = None if scores is None else read_scores(scores)
    typed = TypedPosition(hand, trump, read_bids(bids), moves, seen, round, totals)
    position = read_position(house_rules := find_rules(rules), typed)
    others = None if opponents is None else find_bots(opponents)
    return advice_at(
        position, samples, seed_or_fresh(seed), weights, threads, goal, others, house_rules
    )


def advice_at(
    position: Position,
    samples: int,
    seed: int,
    weights: PathSource | None = None,
    threads: int | None = None,
    goal: str = "win",
    opponents: Sequence[Bot | None] | None = None,
    rules: GameRules | None = None,
) -> Advice:
    """Weigh the options of a checked position. Only the view of the player to move is read.

    `opponents` are by position, with or without the player's own. None stands for the usual mix.
    `rules` are the whole game's. Without them the chance of winning is the bots' rough estimate.
    """
    view, game = position.view, game_at(position.rounds)
    own = rollout_bot(game, weights, goal)
    named = _from_next_player(opponents or [None], view.position, view.players)
    rivals = [rival_models(game, bot, weights) for bot in named]
    is_unnamed = not any(named)
    searcher = searching_policy(game, own, rivals, goal, samples)
    weighed = weigh_options(position, searcher, samples, seed, threads, is_unnamed, rules)
    best, (situation, verb, success) = (
        best_option(weighed.options),
        adviser_for(view).describe_choice(),
    )
    assumed = f"Assumes that {_in_words(rivals)}, and that you play on as expert does."
    if weighed.is_exact:
        assumed = "Assumes that each opponent bids for their own best expected score"
        assumed += ", on the cards that they see." if view.hand == 0 else "."
    if weights is not None:
        assumed += f" expert has the weights {weights}."
    return Advice(
        best if view.bidding else code(best), assumed, seed,
        0 if weighed.is_exact else weighed.worlds,
        situation, bool(view.bidding), verb, success, weighed,
        Position(position.rounds, position.deals.copy()),
    )  # fmt: skip


def _from_next_player(bots: Sequence[Bot | None], position: int, players: int) -> list[Bot | None]:
    if len(bots) not in (1, players - 1, players):
        raise InputError(f"Name one bot as the opponents, or {players - 1}; not {len(bots)}.")
    later = position + 1 if len(bots) == players else position
    return list(bots) if len(bots) == 1 else [*bots[later:], *bots[:position]]


def _in_words(rivals: Sequence[Mix]) -> str:
    def who(mix: Mix) -> str:
        if len(mix) == 1:
            return mix[0][0].name
        shares = (f"{bot.name.partition('(')[0]} ({share:.0%})" for bot, share in reversed(mix))
        return " or ".join(shares)

    names = list(map(who, rivals))
    if len(set(names)) == 1:
        return f"each opponent plays as {names[0]}"
    return f"the opponents, from your left, play as {'; '.join(names)}"


def read_scores(scores: str | Iterable[float]) -> list[Any]:
    """Read totals from a list, or as typed: `22,10,-4,0.5`."""
    if not isinstance(scores, str):
        return list(scores) if isinstance(scores, Iterable) else [scores]
    if re.search(r"(^|[,;])\s*[,;]\s*\S", scores):
        raise InputError(f"A score is missing from {brief(scores)}.")
    words = filter(None, re.split(r"[\s,;/\[\]()]+", scores.replace("−", "-")))
    return [
        float(word) if re.fullmatch(r"[-+]?[0-9]{1,9}(\.[0-9]+)?", word) else word for word in words
    ]


def read_bids(bids: str | int | Iterable[int] | None) -> list[Any]:
    """Read bids from a list, or as typed: `1,0`, `1 0` or `[1, nil]`."""
    if not isinstance(bids, str):
        return [] if bids is None else list(bids) if isinstance(bids, Iterable) else [bids]
    if re.search(r"(^|[,;])\s*[,;]\s*\w", bids):
        raise InputError(f"A bid is missing from {brief(bids)}.")
    words = [word for word in re.split(r"[\s,;/\[\]()]+", bids.lower().replace("nil", "0")) if word]
    return [int(word) if re.fullmatch("[0-9]{1,9}", word) else word for word in words]
