"""What should I bid, or play, here?"""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from ohio_lab.ai.bots import MAX_SAMPLES, searching_policy
from ohio_lab.analysis.options import Option, best_option, weigh_options
from ohio_lab.base.errors import InputError, brief, seed_or_fresh, whole_number
from ohio_lab.base.files import PathSource
from ohio_lab.cards.notation import Cards, code, show
from ohio_lab.model.game import NOT_GIVEN, TypedPosition, game_at, game_of
from ohio_lab.model.presets import RulesSource
from ohio_lab.model.presets import rules as find_rules
from ohio_lab.model.steps import Position
from ohio_lab.stats.display import Summarised, Summary, with_interval

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

SAMPLES, FEWEST_SAMPLES = 4_000, 40
PASSED_OVER = " A bid far beyond the hand is not advised: it pays only if the others all duck."


@dataclass(frozen=True, repr=False, eq=False)
class Advice(Summarised):
    """`best` is a bid, or a card such as `"9H"`. `opponents` says what was assumed of them."""

    best: int | str
    opponents: str
    seed: int
    samples: int  # 0 if the answer is exact
    _situation: str
    _is_bid: bool
    _verb: str
    _aim: str  # what `chance` is the chance of
    _options: list[Option]

    def _move(self, option: Option, card_form: Any = code) -> Any:
        return option.move if self._is_bid else card_form(option.move)

    def _records(self) -> list[dict[str, Any]]:
        return [option._asdict() | {"move": self._move(option)} for option in self._options]

    @property
    def table(self) -> pd.DataFrame:
        """Each legal move's chance of success, expected score, and loss against the best."""
        import pandas as pd

        return pd.DataFrame(self._records())

    def plot(self, ax: Axes | None = None) -> Axes:
        """Chart each move's expected score."""
        from ohio_lab.stats.charts import advice_chart

        labels = [str(self._move(option, show)) for option in self._options]
        return advice_chart(self.table, labels, self.best, self._situation, self._aim, ax)

    def _summary(self) -> Summary:
        def shown(value: float, low: float, high: float, style: str) -> str:
            return with_interval(value, low, high, style) if self.samples else f"{value:{style}}"

        rows = [
            [
                str(self._move(option, show)),
                shown(option.chance, option.chance_low, option.chance_high, ".1%"),
                shown(option.expected_score, option.score_low, option.score_high, ".2f"),
            ]
            for option in self._options
        ]
        best = [self._move(option) for option in self._options].index(self.best)
        method = f"{self.samples:,} sampled deals, seed {self.seed}; in brackets, 95% intervals"
        is_passed_over = any(option.loss < 0 for option in self._options)
        return Summary(
            f"{self._situation}. {self._verb} {rows[best][0]}.",
            ["Bid" if self._is_bid else "Card", f"Chance of {self._aim}", "Expected score"],
            rows,
            f"{method if self.samples else 'Exact'}. {self.opponents}"
            + PASSED_OVER * is_passed_over,
            best,
        )


def advise(
    hand: Cards,
    trump: str | None = NOT_GIVEN,
    *,
    bids: str | Iterable[int] = (),
    moves: Cards = (),
    rules: RulesSource = "ohio",
    samples: int = SAMPLES,
    weights: PathSource | None = None,
    seed: int | None = None,
    threads: int | None = None,
) -> Advice:
    """Weigh every legal bid or card for the player to move.

    `hand` is what the player still holds. `trump` is the turned card, a suit, or `None`. `bids`
    are those made so far, from the first bidder on, and `moves` the cards played so far, in order.

    Minuses and Sevens need only `hand` and `moves`. In Sevens a gift is `>KS`, or `>?` if it was
    not seen, and a last `>` asks which card to give.
    """
    samples, seed = (
        whole_number("samples", samples, FEWEST_SAMPLES, MAX_SAMPLES),
        seed_or_fresh(seed),
    )
    house_rules, typed = find_rules(rules), TypedPosition(hand, trump, read_bids(bids), moves)
    position = game_of(house_rules).read_position(house_rules, typed)
    return advice_at(position, samples, seed, weights, threads)


def advice_at(
    position: Position,
    samples: int,
    seed: int,
    weights: PathSource | None = None,
    threads: int | None = None,
) -> Advice:
    """Weigh the options of a checked position. Only the view of the player to move is read."""
    view, game = position.view, game_at(position.rounds)
    options, used = weigh_options(
        position, searching_policy(game, weights, samples), samples, seed, threads
    )
    best = best_option(options)
    player = "expert" if weights is None else f"expert with the weights {weights}"
    opponents = (
        f"Assumes that everyone, you included, plays on as {player} does."
        if used
        else "Assumes that each opponent bids for their own best expected score."
    )
    move = best if view.bidding else code(best)
    situation, verb, aim = game.describe_choice(view)
    return Advice(move, opponents, seed, used, situation, bool(view.bidding), verb, aim, options)


def read_bids(bids: str | int | Iterable[int] | None) -> list[Any]:
    """Read bids from a list, or as typed: `1,0`, `1 0` or `[1, nil]`."""
    if not isinstance(bids, str):
        return [] if bids is None else list(bids) if isinstance(bids, Iterable) else [bids]
    if re.search(r"(^|[,;])\s*[,;]\s*\w", bids):
        raise InputError(f"A bid is missing from {brief(bids)}.")
    words = [word for word in re.split(r"[\s,;/\[\]()]+", bids.lower().replace("nil", "0")) if word]
    return [int(word) if re.fullmatch("[0-9]{1,9}", word) else word for word in words]
