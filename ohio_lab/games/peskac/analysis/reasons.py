"""Why a card is the best, in the words of Minuses and of Sevens."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from ohio_lab.analysis.reasons import (
    CLEAR_GAIN,
    LIKELY,
    NOTICEABLE,
    Adviser,
    Idea,
    Reasons,
    Trial,
    TrickReasons,
    capital,
    compared,
    how_often,
    listed,
    tenths,
)
from ohio_lab.cards.notation import show, show_cards
from ohio_lab.cards.sets import DECK, below, masters, rank_of, suit_of
from ohio_lab.compiler.bits import count, first_bit, members
from ohio_lab.core.round import suit_name
from ohio_lab.games.peskac.rules.dtypes import GIFT, HIDDEN_GIFT, NOBODY, PLAYERS
from ohio_lab.games.peskac.rules.minuses import (
    HIGHEST,
    KING_OF_SPADES,
    LOWEST,
    TRICK_POINTS,
    penalty,
)
from ohio_lab.games.peskac.rules.sevens import SEVEN, WINNERS_POINTS, fitting, neighbour
from ohio_lab.games.peskac.rules.view import PeskacView
from ohio_lab.render.result import counted

PENALTIES = np.array([penalty(1 << card) for card in range(61)])
KING = first_bit(KING_OF_SPADES)
DANGEROUS = 0.25  # how often a card that is kept must win a trick that costs points


def _cards(cards: int) -> str:
    return listed(map(show, reversed(members(cards))))


class MinusesReasons(TrickReasons[PeskacView]):
    aim = "avoiding K♠"

    @property
    def situation(self) -> str:
        return f"Minuses, holding {show_cards(self.view.hand)}"

    def meets_aim(self, move: int) -> bool | None:
        view = self.view
        if view.table_.king_taker != NOBODY:
            return bool(view.table_.king_taker != view.position)
        wins = self.wins_trick(move)
        return None if wins is None or not (view.trick | 1 << move) & KING_OF_SPADES else not wins

    def score_ranges(self, move: int) -> list[tuple[float, float]]:
        view = self.view
        loss, gain = penalty(DECK & ~view.played | view.trick), TRICK_POINTS * view.tricks_left
        points = map(view.points_of, range(PLAYERS))
        return [(max(each - loss, LOWEST), min(each + gain, HIGHEST)) for each in points]

    def _trick_values(self, trial: Trial) -> np.ndarray:
        """Return by deal what this trick and each later one is worth to its winner."""
        moves = trial.endings["moves"]
        return np.asarray(TRICK_POINTS - PENALTIES[moves].reshape(len(moves), -1, PLAYERS).sum(2))

    def _danger(self, trial: Trial) -> str:
        """Say how often a card wins a costly trick if the best other is played now, if often."""
        for other in self.others(trial)[:1]:
            is_played = other.endings["moves"] == self.stand_in(trial)
            its_trick = is_played.reshape(len(is_played), -1, PLAYERS).any(axis=2)
            is_costly = self.tricks_taken(other) & (self._trick_values(other) < 0)
            if (harm := (its_trick & is_costly).any(axis=1).mean()) >= DANGEROUS:
                return f"Kept, {trial.name} wins a costly trick {how_often(harm)}."
        return ""

    def _shed(self, trial: Trial) -> Idea | None:
        """Name a losing card that costs its winner points, or would later win a costly trick."""
        cost = penalty(1 << trial.move)
        is_dumped = cost > TRICK_POINTS and self.wins_trick(trial.move) is False
        point = f"{trial.name} costs the winner {cost} points." if is_dumped else ""
        point = point or self._danger(trial)
        return Idea("shed", f"Shed {trial.name}", point) if point and self.can_shed(trial) else None

    def _void(self, trial: Trial, verb: str) -> Idea | None:
        if not self.is_last_of_suit(trial.move) or not self.view.unseen & suit_of(trial.move):
            return None
        suit = suit_name(1 << trial.move)
        order = f"{verb} {trial.name} to make a void in {suit}"
        return Idea("make a void", order, f"After that you can discard on {suit}.")

    def _lead_idea(self, trial: Trial) -> Idea:
        view, card, name = self.view, trial.move, trial.name
        if self.trick_chance(trial) >= LIKELY:
            is_clean = self._trick_values(trial)[:, 0].mean() > 0
            if is_clean and masters(1 << card, view.unseen):
                return Idea("cash", f"Cash {name}")
            if is_clean:
                return Idea("win", f"Lead {name} for a clean trick")
            return Idea("win", f"Lead {name}, and take the loss now", self._danger(trial))
        if view.unseen & KING_OF_SPADES and below(KING) >> card & 1:
            point = "A spade lead strips the guards from K♠, and this one cannot win it."
            return Idea("flush out", f"Lead {name} to flush out K♠", point)
        return self._void(trial, "Lead") or Idea("exit", f"Get off lead with {name}")

    def idea(self, trial: Trial) -> Idea:
        if not self.view.led:
            return self._lead_idea(trial)
        shed = self._shed(trial)
        if suit_of(trial.move) != self.view.led:
            return shed or self._void(trial, "Throw") or self.discard_idea(trial)
        idea = self.follow_idea(trial)
        if idea.name == "win" and self._trick_values(trial)[:, 0].mean() < 0:
            return idea._replace(point=self._danger(trial))
        if shed and idea.name in ("follow", "cover"):
            return shed
        return idea._replace(point=shed.point) if shed else idea

    def lines(self, trials: Sequence[Trial]) -> list[str]:
        view, best = self.view, trials[0]
        line, values = self.trick_clause(best), self._trick_values(best)[:, 0]
        if self.trick_chance(best) >= LIKELY:
            worth = values[self.tricks_taken(best)[:, 0]].mean()
            about = "about " if view.players_after else ""
            points = about + counted(round(abs(worth)), "point")
            line += f", which {'costs' if worth < 0 else 'pays'} {points}" if round(worth) else ""
            if worth < 0 and view.led and view.winners == view.legal:
                line += ". You have nothing to duck with"
        elif view.trick_points < 0:
            line += f", which costs {-view.trick_points} points so far"
        elif view.led and not view.led >> best.move & 1:
            line = f"You have no {suit_name(view.led)}"
        lines = [f"{line}. {self.idea(best).point}".strip()]
        if np.ptp([trial.option.chance for trial in trials]) >= NOTICEABLE:
            lines.append(
                compared(
                    "You", "end up with K♠", trials, lambda trial: 1 - trial.option.chance,
                    lambda move: None if (known := self.meets_aim(move)) is None else not known,
                    by="if you play",
                )
            )  # fmt: skip
        for other in trials[1:]:
            if (gain := best.option.expected_score - other.option.expected_score) >= CLEAR_GAIN:
                lines.append(f"Over the deal it gains you {tenths(gain)} points on {other.name}.")
        return lines


class SevensReasons(Reasons[PeskacView]):
    """A card's `behind` is those that cannot be laid until it is. Every idea comes from that."""

    aim = "going out first"

    @property
    def situation(self) -> str:
        return f"Sevens, holding {show_cards(self.view.hand)}"

    def kept(self, tables: np.ndarray) -> dict[str, np.ndarray]:
        next_move = tables["moves"][..., self.view.moves_made + 1]
        return {"next_move": next_move, "places": tables["places"]}

    def _goes_out_next(self, move: int) -> bool | None:
        return count(self.view.hand) == 1 or None

    def meets_aim(self, move: int) -> bool | None:
        return False if self.view.table_.finished else self._goes_out_next(move)

    def score_ranges(self, move: int) -> list[tuple[float, float]]:
        view = self.view
        still_open = WINNERS_POINTS >> PLAYERS - 1, WINNERS_POINTS >> int(view.table_.finished)
        ranges = [(won, won) if won else still_open for won in map(view.points_of, range(PLAYERS))]
        if self._goes_out_next(move):
            ranges[view.position] = still_open[1], still_open[1]
        return list(ranges)

    @cached_property
    def behind(self) -> dict[int, int]:
        """By card not yet laid: the set of cards that cannot be laid before it."""
        found = {}
        for card in members(DECK & ~self.view.played):
            laid = self.view.played
            while more := fitting(self.view.round_, laid) & ~(1 << card):
                laid |= more
            found[card] = DECK & ~(laid | 1 << card)
        return found

    def _held_back(self, trial: Trial) -> int | None:
        """Return a card that fits, and is kept though only the others' cards wait for it."""
        view, behind = self.view, self.behind
        blocks = [card for card in members(view.legal) if not behind[card] & view.hand]
        strongest = max(blocks, key=lambda card: count(behind[card]), default=None)
        waiting = count(behind[trial.move] & view.unseen)
        is_stronger = strongest is not None and count(behind[strongest]) > waiting
        return strongest if is_stronger else None

    def idea(self, trial: Trial) -> Idea:
        view, card, name = self.view, trial.move, trial.name
        own, block = self.behind[card] & view.hand, self._held_back(trial)
        if count(view.hand) == 1:
            return Idea("go out", f"Go out with {name}")
        if block is not None:
            waiting = self.behind[block]
            theirs = (
                _cards(waiting) if count(waiting) < 4 else f"the {count(waiting)} cards beyond it"
            )
            point = f"While you hold {show(block)}, the others cannot lay {theirs}."
            point += f" {name} opens the way to your {_cards(own)}." if own else ""
            return Idea("block", f"Lay {name}, and hold back {show(block)} as a block", point)
        if own:
            order = f"Open {suit_name(1 << card)} with" if rank_of(card) == SEVEN else "Lay"
            return Idea("open", f"{order} {name}", f"It opens the way to your {_cards(own)}.")
        if not self.behind[card]:
            return Idea("wait", f"Lay {name}", "It ends its row, so it lets nobody in.")
        return Idea("release", f"Lay {name}", "It gives up a block: only the others wait for it.")

    def foil(self, runner_up: Trial) -> Trial:
        block = None if self.view.giving else self._held_back(self.trials[0])
        return next((trial for trial in self.trials if trial.move == block), runner_up)

    def _going_out_line(self, trials: Sequence[Trial]) -> str:
        """Tell of the place that the choice changes most, or else of the one most in doubt."""
        at, first_open = self.view.position, int(self.view.table_.finished) + 1
        aims = {1: "go out first", 2: "finish first or second", 3: "avoid finishing last"}

        def stake(place: int) -> tuple[float, float]:
            own, *others = [(trial.endings["places"][:, at] <= place).mean() for trial in trials]
            return abs(own - min(others, default=own)), own * (1 - own)

        place = max(range(first_open, PLAYERS), key=stake)
        return compared(
            "You", "go out next" if place == first_open > 1 else aims[place], trials,
            lambda trial: trial.endings["places"][:, at] <= place, self._goes_out_next,
        )  # fmt: skip

    def lines(self, trials: Sequence[Trial]) -> list[str]:
        def is_stuck(trial: Trial) -> np.ndarray:
            move = trial.endings["next_move"]
            return np.asarray((move == HIDDEN_GIFT) | (move >= GIFT))

        lines = [self.idea(trials[0]).point, self._going_out_line(trials)]
        if trials[1:] and is_stuck(trials[0]).mean() > is_stuck(trials[1]).mean() + NOTICEABLE:
            name = self.name_of(neighbour(self.view.table_, self.view.position, 1))
            lines.append(compared(capital(name), "gets stuck next turn", trials, is_stuck))
        return lines


class GiftReasons(SevensReasons):
    verb, heading = "Give", "Gift"

    def idea(self, trial: Trial) -> Idea:
        view, card, name = self.view, trial.move, trial.name
        order = f"Give {name} to {self.name_of(int(view.table_.stuck))}"
        before = sum(1 << other for other, cards in self.behind.items() if cards >> card & 1)
        own, theirs = before & view.hand, count(before & view.unseen)
        if count(view.hand) == 1:
            return Idea("go out", f"{order}, and go out")
        if not before:
            own = self.behind[card] & view.hand
            point = f"It fits, and once laid it opens the way to your {_cards(own)}." if own else ""
            return Idea("open" if own else "release", order, point or "It fits at once.")
        if theirs:
            cards = "a card" if theirs == 1 else f"{theirs} cards"
            point = f"It waits for {cards} in other hands, so you cannot count on laying it."
            return Idea("shed", order, point)
        return Idea("block", order, f"It cannot be laid until you lay {_cards(own)}.")

    def lines(self, trials: Sequence[Trial]) -> list[str]:
        return [self.idea(trials[0]).point, self._going_out_line(trials)]


class PeskacAdviser(Adviser):
    view: PeskacView

    def reasons(self) -> Reasons:
        view = self.view
        if not view.sevens:
            return MinusesReasons(view)
        return (GiftReasons if view.giving else SevensReasons)(view)
