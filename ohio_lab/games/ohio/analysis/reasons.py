"""Why a bid or a card is the best, in Ohio's words."""

from collections.abc import Sequence
from itertools import groupby

import numpy as np

from ohio_lab.analysis.reasons import (
    Adviser,
    Reasons,
    Trial,
    TrickReasons,
    compared,
    is_among,
    listed,
    percent,
    tenths,
)
from ohio_lab.cards.notation import SUIT_NAMES, show, show_cards
from ohio_lab.cards.sets import NO_CARD, below
from ohio_lab.compiler.bits import first_bit, members
from ohio_lab.core.match import POINT
from ohio_lab.core.steps import Position
from ohio_lab.games.ohio.bots import one_card
from ohio_lab.games.ohio.rules.view import View

MOST_NAMED = 3  # cards, or rivals, with a figure each in one line
NEARLY_ALWAYS, MOSTLY = 0.95, 2 / 3
TRIFLE, MANY_GAMES = 0.05, 0.02  # in points, and as a share of wins


class BidReasons(Reasons):
    def kept(self, tables: np.ndarray) -> dict[str, np.ndarray]:
        view = self.view
        return {
            "moves": tables["moves"][..., : view.cards * view.players],
            "tricks": tables["tricks"][..., view.position],
        }

    def trick_chances(self, trial: Trial) -> dict[int, float]:
        view, hand = self.view, members(self.view.hand)[::-1]
        if view.cards == 1:
            return dict.fromkeys(hand, _only_trick(trial))
        moves = trial.endings["moves"]
        is_own = is_among(view.hand)[moves]
        # Whoever takes a trick leads to the next, which leaves the last to be found by counting.
        taken = is_own[:, view.players :: view.players]
        taken = np.column_stack([taken, trial.endings["tricks"] > taken.sum(axis=1)])
        times = np.bincount(moves[is_own], taken.ravel(), minlength=64)
        # Cards with no rival's card between them are equals. Credit the highest first.
        runs = groupby(hand, lambda card: (card >> 4, view.unseen & below(card)))
        ordered = [n for _, run in runs for n in sorted(times[list(run)].tolist(), reverse=True)]
        return {card: n / len(moves) for card, n in zip(hand, ordered, strict=True)}

    def _cards_line(self, trial: Trial) -> str:
        chances = self.trick_chances(trial)
        sure = [card for card, chance in chances.items() if chance >= NEARLY_ALWAYS]
        rest = sorted(chances.keys() - sure, key=lambda card: (-chances[card], -card))[:MOST_NAMED]
        parts = []
        if sure:
            always = "always" if all(chances[card] == 1 for card in sure) else "nearly always"
            verb = "takes a trick" if len(sure) == 1 else "take tricks"
            parts.append(f"{' '.join(map(show, sure))} {always} {verb}")
        if rest:
            first = f"{show(rest[0])} {'does' if sure else 'takes a trick'}"
            others = [f"{show(card)} {percent(chances[card])}" for card in rest[1:]]
            parts.append(listed([f"{first} {percent(chances[rest[0]])} of the time", *others]))
        return f"Playing for {trial.name}, {'; '.join(parts)}."

    def _misses(self, trial: Trial) -> str:
        bid, missed = trial.option.move, 1 - trial.option.chance
        if missed < 1e-9:
            return "is never missed"
        is_over = (trial.endings["tricks"] > bid)[trial.endings["tricks"] != bid]
        over = is_over.mean() if self.view.cards > 1 else float(bid == 0)
        how, share = ("too many", over) if over > 0.5 else ("too few", 1 - over)
        opening = f"is missed {percent(missed)} of the time" if missed < 1 else "is never made"
        if share < MOSTLY:
            return f"{opening}: {percent(missed * over)} over, {percent(missed * (1 - over))} under"
        return f"{opening}, {'mostly ' if share < 1 else ''}through taking {how}"

    def lines(self, trials: Sequence[Trial]) -> list[str]:
        best = trials[0]
        if self.view.cards > 1:
            cards = self._cards_line(best)
        else:
            card = "".join(map(show, members(self.view.hand))) or "Your unseen card"
            cards = f"{card} takes the trick {percent(_only_trick(best))} of the time."
        return [cards, *(self._bid_line(trial, best) for trial in trials)]

    def _bid_line(self, trial: Trial, best: Trial) -> str:
        option, pay = trial.option, self.view.points(trial.option.move, trial.option.move)
        line = f"A bid of {trial.name} pays {pay:g}, and {self._misses(trial)}"
        gain = option.expected_score - best.option.expected_score
        rivals_gain = gain - (option.margin - best.option.margin)
        if gain >= TRIFLE:  # so why is it not the best?
            cost = f"each rival {tenths(rivals_gain)}"
            if rivals_gain <= gain or option.win_loss > MANY_GAMES:
                cost = f"wins the game {option.win:.1%} of the time, not {best.option.win:.1%}"
            return f"{line}; it gains you {tenths(gain)} points, but {cost}."
        if option.expected_score >= pay + TRIFLE:
            return f"{line}; but missing pays more, so it scores {tenths(option.expected_score)}."
        return f"{line}."


def _only_trick(trial: Trial) -> float:
    """Return the chance of taking the trick, which a one-card round may have counted exactly."""
    return float(trial.option.chance if trial.option.move else 1 - trial.option.chance)


class CardReasons(TrickReasons):
    def _own_line(self, trials: Sequence[Trial]) -> str:
        view = self.view
        if 0 <= view.tricks_needed <= view.tricks_left:
            return f"You make your bid {compared(trials, lambda trial: trial.option.chance)}."
        score = compared(trials, lambda trial: trial.option.expected_score, " points", tenths)
        return f"Your own bid is already lost: you can expect {score}."

    def _rivals_line(self, trials: Sequence[Trial]) -> str:
        view, everyone = self.view, range(self.view.players)
        bids, totals = ([of(at) for at in everyone] for of in (view.bid_of, view.total_of))
        made = np.array([(trial.endings["tricks"] == bids).mean(axis=0) for trial in trials])
        rivals = [(view.position + after) % view.players for after in everyone[1:]]
        most_changed = sorted(rivals, key=lambda at: -np.ptp(made[:, at]))[:MOST_NAMED]

        def entry(at: int) -> str:
            is_leader = totals[at] == max(totals) and totals.count(totals[at]) == 1
            first, *other = map(percent, made[:, at])
            name = f"{self.seat_name(at)}, the leader," if is_leader else self.seat_name(at)
            return f"{name} {first}" + "".join(f" ({figure})" for figure in other)

        who = "Rivals" if len(rivals) <= MOST_NAMED else "The rivals most affected"
        other = "".join(f" (in brackets, with {trial.name})" for trial in trials[1:])
        entries = "; ".join(entry(at) for at in rivals if at in most_changed)
        return f"{who} make theirs{other}: {entries}."

    def takes_trick(self, trial: Trial) -> np.ndarray:
        if self.view.cards == 1:  # where the chance may have been counted exactly
            return np.array(trial.option.chance if self.view.bid else 1 - trial.option.chance)
        return super().takes_trick(trial)

    def lines(self, trials: Sequence[Trial]) -> list[str]:
        return [self.trick_line(trials), self._own_line(trials), self._rivals_line(trials)]


def _situation(view: View) -> str:
    if view.turned != NO_CARD:
        trump = f"{show(view.turned)} turned up"
    else:
        trump = f"{SUIT_NAMES[first_bit(view.trumps) >> 4]} trump" if view.trumps else "no trump"
    if not view.bidding:
        return f"{show_cards(view.hand)}, {trump}, bid {view.bid} and took {view.tricks} so far"
    heard = [str(view.bid_of(at)) for at in range(view.position) if view.bid_of(at) >= 0]
    after = f"after {', '.join(heard)}" if heard else "no bids heard"
    sight = f"Seeing {show_cards(view.seen)}" if view.seen else "Blind"
    return f"{show_cards(view.hand) or sight}, {trump}, {after}"


class OhioAdviser(Adviser):
    view: View

    def reasons(self) -> Reasons:
        view = self.view
        return (BidReasons if view.bidding else CardReasons)(view)

    def describe_choice(self) -> tuple[str, str, str]:
        view = self.view
        return _situation(view), "Bid" if view.bidding else "Play", "making the bid"

    def score_limits(self, move: int) -> tuple[float, float]:
        view = self.view
        points = view.round_.points[move if view.bidding else view.bid, : view.cards + 1] / POINT
        return points.min(), points.max()

    def exact_outcomes(self, position: Position) -> tuple[np.ndarray, np.ndarray] | None:
        return one_card.exact_outcomes(position)
