"""Why a card is the best, in the words of Minuses and of Sevens."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ohio_lab.analysis.reasons import Adviser, Reasons, Trial, TrickReasons, compared, tenths
from ohio_lab.cards.notation import show_cards
from ohio_lab.games.peskac.rules.dtypes import GIFT, HIDDEN_GIFT, NOBODY, PLAYERS
from ohio_lab.games.peskac.rules.minuses import HIGHEST, LOWEST, TRICK_POINTS, penalty
from ohio_lab.games.peskac.rules.sevens import WINNERS_POINTS
from ohio_lab.games.peskac.rules.view import PeskacView

PENALTIES = np.array([penalty(1 << card) for card in range(61)])


class MinusesReasons(TrickReasons):
    def lines(self, trials: Sequence[Trial]) -> list[str]:
        view = self.view
        king_is_out = view.table_.king_taker == NOBODY

        def this_trick(trial: Trial) -> np.ndarray:
            worth = TRICK_POINTS - PENALTIES[trial.endings["moves"][:, :PLAYERS]].sum(axis=1)
            return np.asarray(worth * self.takes_trick(trial))

        def later_tricks(trial: Trial) -> float:
            to_come = trial.option.expected_score - view.points_of(view.position)
            return float(to_come - this_trick(trial).mean())

        def points(figure: Callable[[Trial], Any]) -> list[str]:
            return [f"{np.mean(figure(trial)):+z.1f}" for trial in trials]

        (now, *other_now), (later, *other_later) = points(this_trick), points(later_tricks)
        worth = f"That brings you {now} points now and {later} later"
        if other_now:
            worth += f", against {other_now[0]} and {other_later[0]} with {trials[1].name}"
        king = compared(trials, lambda trial: 1 - trial.option.chance)
        lines = [self.trick_line(trials), f"{worth}."]
        return [*lines, f"You end up with K♠ {king}."] if king_is_out else lines


class SevensReasons(Reasons):
    def kept(self, tables: np.ndarray) -> dict[str, np.ndarray]:
        view = self.view
        return {
            "next_move": tables["moves"][..., view.moves_made + 1],
            "places": tables["places"],
            "times_stuck": tables["gifts_received"][..., view.position],
        }

    def lines(self, trials: Sequence[Trial]) -> list[str]:
        view, at, table = self.view, self.view.position, self.view.table_
        place = int(table.finished) + 1

        def finishes_next(trial: Trial) -> np.ndarray:
            return np.asarray(trial.endings["places"][:, at] == place)

        def times_stuck(trial: Trial) -> np.ndarray:
            return np.asarray(trial.endings["times_stuck"] - table.gifts_received[at])

        def is_overtaken(trial: Trial) -> np.ndarray:
            return np.asarray(
                trial.endings["places"][:, table.stuck] < trial.endings["places"][:, at]
            )

        def needs_gift(trial: Trial) -> np.ndarray:
            move = trial.endings["next_move"]
            return np.asarray((move == HIDDEN_GIFT) | (move >= GIFT))

        if view.giving:
            rival = f"The player who gets it goes out before you {compared(trials, is_overtaken)}."
        else:
            rival = f"The next player is stuck {compared(trials, needs_gift)}."
        out = "first" if place == 1 else "next"
        return [
            f"With {trials[0].name} you go out {out} {compared(trials, finishes_next)}.",
            f"You can expect to be stuck {compared(trials, times_stuck, ' more times', tenths)}.",
            rival,
        ]


class PeskacAdviser(Adviser):
    view: PeskacView

    def reasons(self) -> Reasons:
        view = self.view
        return (SevensReasons if view.sevens else MinusesReasons)(view)

    def describe_choice(self) -> tuple[str, str, str]:
        view = self.view
        if view.sevens:
            verb = "Give" if view.giving else "Lay"
            return f"Sevens, holding {show_cards(view.hand)}", verb, "finishing first"
        return f"Minuses, holding {show_cards(view.hand)}", "Play", "not taking K♠"

    def score_limits(self, move: int) -> tuple[float, float]:
        if self.view.sevens:
            return WINNERS_POINTS >> PLAYERS - 1, WINNERS_POINTS
        return LOWEST, HIGHEST
