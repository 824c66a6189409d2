"""Why a bid or a card is the best, in Ohio's words."""

from collections.abc import Sequence
from functools import reduce
from itertools import groupby
from operator import and_

import numpy as np

from ohio_lab.analysis.reasons import (
    LIKELY,
    NOTICEABLE,
    Adviser,
    Idea,
    Reasons,
    Trial,
    TrickReasons,
    capital,
    compared,
    happens,
    how_often,
    is_among,
    listed,
    percent,
)
from ohio_lab.cards.notation import show, show_cards
from ohio_lab.cards.sets import NO_CARD, below, masters, suit_of
from ohio_lab.compiler.bits import count, members
from ohio_lab.core.match import POINT
from ohio_lab.core.round import suit_name
from ohio_lab.core.steps import Position
from ohio_lab.games.ohio.bots import one_card
from ohio_lab.games.ohio.bots.card_sense import certain_tricks
from ohio_lab.games.ohio.rules.view import View

MOST_NAMED = 3  # cards in one part of a plan
DANGER = 0.05  # how often a card must win a trick too many
SLIM = 0.1  # the least chance that counts as a hope, or as a blow to a rival
LONG_SHOT = 0.25


def _tricks(number: int) -> str:
    return f"{number} trick{'' if number == 1 else 's'}"


class OhioReasons(TrickReasons[View]):
    aim = "making the bid"

    @property
    def trumps(self) -> int:
        return self.view.trumps

    @property
    def trump_words(self) -> str:
        if self.view.turned != NO_CARD:
            return f"{show(self.view.turned)} turned up"
        return f"{suit_name(self.trumps)} trump" if self.trumps else "no trump"

    def bid_with(self, move: int) -> int:
        raise NotImplementedError

    def trick_ranges(self, move: int) -> list[range]:
        """Return by position the numbers of tricks that the rules leave possible after a move."""
        raise NotImplementedError

    @property
    def outstanding(self) -> int:
        return self.view.unseen | self.view.seen & ~self.view.played

    @property
    def live(self) -> int:
        """The outstanding cards, less any suit that every rival has shown out of."""
        return int(self.outstanding & ~reduce(and_, map(self.view.voids_of, self.rivals)))

    def never_win(self, cards: int) -> bool:
        """Say whether a player who is not on lead can take no trick with any of these cards."""
        can_beat = any(self.live & below(card) for card in members(cards))
        return not (can_beat or cards & self.trumps)

    def is_better_missed(self, trial: Trial) -> bool:
        bid = self.bid_with(trial.move)
        return trial.option.expected_score > self.view.points(bid, bid) + 0.05

    def meets_aim(self, move: int) -> bool | None:
        possible = self.trick_ranges(move)[self.view.position]
        return False if self.bid_with(move) not in possible else len(possible) == 1 or None

    def score_ranges(self, move: int) -> list[tuple[float, float]]:
        view, ranges = self.view, []
        for at, possible in enumerate(self.trick_ranges(move)):
            bid = self.bid_with(move) if at == view.position else view.bid_of(at)
            bids = slice(view.cards + 1) if bid < 0 else bid
            points = view.round_.points[bids, possible.start : possible.stop] / POINT
            ranges.append((points.min(), points.max()))
        return ranges

    def table_remark(self, total_bid: int, opening: str) -> list[str]:
        spare = self.view.cards - total_bid
        if spare == 0 or self.view.cards == 1:
            return []
        state, sequel = (
            ("underbid", "somebody must take too many")
            if spare > 0
            else ("overbid", "somebody must fall short")
        )
        return [f"{opening} {state} by {abs(spare)}, so {sequel}."]


class BidReasons(OhioReasons):
    verb = heading = "Bid"

    @property
    def situation(self) -> str:
        view = self.view
        heard = [str(view.bid_of(at)) for at in range(view.position) if view.bid_of(at) >= 0]
        sight = f"Seeing {show_cards(view.seen)}" if view.seen else "Blind"
        held = f"Holding {show_cards(view.hand)}" if view.hand else sight
        after = f"after {'bids' if heard[1:] else 'a bid'} of {', '.join(heard)}"
        return f"{held}, {self.trump_words}, {after if heard else 'no bids heard'}"

    def bid_with(self, move: int) -> int:
        return move

    def idea(self, trial: Trial) -> Idea:
        return Idea("bid", f"Bid {trial.move or 'nil'}")

    def called(self, trial: Trial) -> str:
        return f"A bid of {trial.move}" if trial.move else "Nil"

    def trick_ranges(self, move: int) -> list[range]:
        view = self.view
        sure = certain_tricks(view) if view.hand else 0
        is_hopeless = view.hand and view.position != view.first_leader and self.never_win(view.hand)
        own, others = (
            range(sure, 1 if is_hopeless else view.cards + 1),
            range(view.cards - sure + 1),
        )
        return [own if at == view.position else others for at in range(view.players)]

    def _by_card(self, deals: np.ndarray | bool = True) -> dict[int, float]:
        """Cards with no rival's card between them are equals. Credit the highest first."""
        chances, hand = self.card_chances(self.trials[0], deals), members(self.view.hand)[::-1]
        runs = groupby(hand, lambda card: (card >> 4, self.view.unseen & below(card)))
        ordered = [n for _, run in runs for n in sorted(chances[list(run)].tolist(), reverse=True)]
        return dict(zip(hand, ordered, strict=True))

    def _only_trick(self) -> float:
        """Return the chance of taking the trick, which a one-card round may have counted."""
        best = self.trials[0]
        return best.option.chance if best.move else 1 - best.option.chance

    def trick_chances(self) -> dict[int, float]:
        if self.view.cards == 1:
            return dict.fromkeys(members(self.view.hand), self._only_trick())
        return self._by_card()

    def card_roles(self) -> dict[str, list[int]]:
        """Sure cards cannot be beaten, and dangerous ones win in the deals with too many tricks."""
        view, best, chances = self.view, self.trials[0], self.trick_chances()
        can_cash = view.position == view.first_leader and not view.unseen & view.trumps
        tops = masters(view.hand if can_cash else view.hand & view.trumps, view.unseen)
        ranked = sorted(chances, key=lambda card: (-chances[card], -card))
        sure = [card for card in ranked if tops >> card & 1 and chances[card] > 1 - 1e-9]
        rest, wanted = [card for card in ranked if card not in sure], max(best.move - len(sure), 0)
        likely = [card for card in rest[:wanted] if chances[card] >= LIKELY]
        rest, wanted = rest[len(likely) :], wanted - len(likely)
        hopes = [card for card in rest[: wanted + 1] if wanted and chances[card] >= SLIM]
        is_over = best.endings["tricks"][:, view.position] > best.move
        harm = self._by_card(is_over) if view.hand else {}
        dangerous = [card for card in rest[len(hopes) :] if harm[card] >= DANGER]
        return {"sure": sure, "likely": likely, "hopes": hopes, "dangerous": dangerous[:MOST_NAMED]}

    def _plan(self) -> list[str]:
        bid, chances = self.trials[0].move, self.trick_chances()
        sure, likely, hopes, dangerous = self.card_roles().values()
        counted_on = len(sure) + len(likely)
        parts: list[str] = []
        for cards, kind in ((sure, "sure"), (likely, "likely")):
            if cards:
                noun = "one" if parts else "trick"
                are = f"are {kind} {noun}s" if cards[1:] else f"is a {kind} {noun}"
                parts.append(f"{listed(map(show, cards))} {are}")
        count_line = "; ".join(parts) + "." if parts else ""
        if dangerous:
            are = "dangers are" if dangerous[1:] else "danger is"
            harm = "one trick too many" if bid else "a trick"
            count_line += f" The {are} {listed(map(show, dangerous))}, which may win {harm}."
        winners = listed(map(show, sure + likely)) if 0 < counted_on < 3 else ""
        steps = [f"win with {winners or f'your {counted_on} good cards'}"] if counted_on else []
        if counted_on < bid:
            where = [f"{show(card)} ({percent(chances[card])})" for card in hopes]
            wanted = f"{bid - counted_on} more" if counted_on else _tricks(bid)
            source = f" from {listed(where, 'or')}" if hopes else ""
            if len(hopes) > MOST_NAMED:
                source = f", best of all from {listed(where[:MOST_NAMED])}"
            steps.append(f"{'look' if hopes else 'hope'} for {wanted}{source}")
        if not (bid or counted_on or dangerous):
            return ["No card here is much of a danger."]
        if bid < self.view.cards:
            rest = "lose the rest" if bid else "lose every trick"
            shed = f", shedding {show(dangerous[0])} when you can" if dangerous else ""
            steps.append(rest + shed)
        plan = f"The plan: {', then '.join(steps)}." if counted_on <= bid else ""
        return [line for line in (count_line.strip(), plan) if line]

    def _one_card_line(self) -> str:
        card = show_cards(self.view.hand) or "Your unseen card"
        if (is_taken := self.meets_aim(1)) is not None:
            return f"{card} {'is certain to' if is_taken else 'cannot'} take the trick."
        return f"{happens(card, 'takes the trick', self._only_trick())}."

    def _made(self, trial: Trial) -> str:
        known, pay = self.meets_aim(trial.move), self.view.points(trial.move, trial.move)
        words = how_often(trial.option.chance, known)
        if known is False:
            sure = certain_tricks(self.view)
            return "cannot be made" + f", with {_tricks(sure)} certain" * bool(sure)
        if words.endswith("ever"):
            return f"is {words} made"
        return f"is made {words}, for {pay:g} points"

    def lines(self, trials: Sequence[Trial]) -> list[str]:
        best, *others = trials
        made = " ".join(f"{self.called(trial)} {self._made(trial)}." for trial in trials)
        if self.is_better_missed(best):
            made += " Missing pays more under these rules."
        elif others and self.view.cards == 1 and best.option.chance > others[0].option.chance:
            return [self._one_card_line()]
        return [*(self._plan() if self.view.cards > 1 else [self._one_card_line()]), made]

    def remarks(self) -> list[str]:
        view, total = self.view, self.view.total_bid + self.trials[0].move
        barred = [bid for bid in range(view.cards + 1) if not view.legal >> bid & 1]
        hook = [f"The hook bars a bid of {bid}." for bid in barred]
        is_last = view.players_after == 0 and view.bid_of(0) >= 0
        if is_last or total > view.cards:
            return hook + self.table_remark(total, "Your bid leaves the table")
        return hook


class CardReasons(OhioReasons):
    @property
    def situation(self) -> str:
        view = self.view
        taken = f"having bid {view.bid or 'nil'} and taken {view.tricks}"
        return f"Holding {show_cards(view.hand)}, {self.trump_words}, {taken}"

    @property
    def is_alive(self) -> bool:
        return any(self.meets_aim(card) is not False for card in members(self.view.legal))

    def bid_with(self, move: int) -> int:
        return self.view.bid

    def trick_ranges(self, move: int) -> list[range]:
        view, wins = self.view, self.wins_trick(move)
        rest, later = view.hand & ~(1 << move), view.tricks_left - 1
        fewest, most = count(masters(rest & view.trumps, self.live)), later
        if wins and masters(rest, self.live) == rest and not self.live & view.trumps:
            fewest = later
        if wins is False and self.never_win(rest):
            most = 0

        def possible(at: int) -> range:
            if at == view.position:
                return range(fewest + (wins is True), most + (wins is not False) + 1)
            is_winning = at == int(view.winner) and wins is False
            may_win = is_winning or (wins is not True and at in self.rivals[: view.players_after])
            return range(int(is_winning and not view.players_after), may_win + later - fewest + 1)

        gains = [(view.tricks_of(at), possible(at)) for at in range(view.players)]
        return [range(taken + more.start, taken + more.stop) for taken, more in gains]

    def trick_chance(self, trial: Trial) -> float:
        if self.view.cards == 1 and self.view.bid <= 1:  # where the chance may have been counted
            return trial.option.chance if self.view.bid else 1 - trial.option.chance
        return super().trick_chance(trial)

    def _makes_bid(self, at: int, trial: Trial) -> np.ndarray:
        return np.asarray(trial.endings["tricks"][:, at] == self.view.bid_of(at))

    def victim(self, trial: Trial, other: Trial) -> int | None:
        """Return the rival whose bid a card hurts, beside another card, where it counts most."""
        view = self.view
        drops = {
            at: self._makes_bid(at, other).mean() - self._makes_bid(at, trial).mean()
            for at in self.rivals
        }

        def weight(at: int) -> tuple[float, float]:
            standing = 0 if view.rounds_left else view.total_of(at)
            return standing, drops[at] * view.points(view.bid_of(at), view.bid_of(at))

        return max((at for at in drops if drops[at] >= SLIM), key=weight, default=None)

    @property
    def _safest(self) -> Trial:
        return max(
            self.trials, key=lambda t: (t.option.chance, self.meets_aim(t.move) is not False)
        )

    def _sacrifice(self, trial: Trial) -> Idea | None:
        """Name a card that gives up all or most of the player's own chance, to hurt a rival's."""
        safest, gives_up = self._safest, self.is_alive and self.meets_aim(trial.move) is False
        lost = safest.option.chance - trial.option.chance
        is_kept = lost < max(NOTICEABLE, trial.option.chance) and not gives_up
        if is_kept or self.is_better_missed(trial):
            return None
        made = [sum(self._makes_bid(at, t).mean() for at in self.rivals) for t in (trial, safest)]
        # Helping some rivals more than it hurts one is a plan only if that is the one to stop.
        is_blunder = made[0] > made[1] and trial is not self.trials[0]
        if is_blunder or (victim := self.victim(trial, safest)) is None:
            return None
        order = f"Sacrifice your bid to set {self.name_of(victim)}: play {trial.name}"
        sure = masters(self.view.hand & self.trumps & ~(1 << trial.move), self.view.unseen)
        is_too_many = self.wins_trick(trial.move) and 0 < self.view.tricks_needed == count(sure)
        point = is_too_many and f"With {show_cards(sure)} still to win, that is one too many."
        return Idea("sacrifice", order, point or "")

    def _shed(self, trial: Trial) -> Idea | None:
        """Name a losing card that would otherwise tend to win a trick that is not wanted."""
        others = self.others(trial)
        if not (self.is_alive and self.can_shed(trial)):
            return None
        is_over = others[0].endings["tricks"][:, self.view.position] > self.view.bid
        harm = self.card_chances(others[0], is_over)[self.stand_in(trial)]
        if harm >= DANGER and trial.option.chance >= others[0].option.chance:
            point = f"Kept, {trial.name} wins a trick too many {how_often(harm)}."
            return Idea("shed", f"Shed {trial.name}", point)
        is_unwanted = self.view.tricks_needed == 0 and self.view.led >> trial.move & 1
        return Idea("shed", f"Shed {trial.name}") if is_unwanted else None

    def _void(self, trial: Trial, verb: str) -> Idea | None:
        view, card = self.view, trial.move
        can_ruff = view.hand & view.trumps and not view.trumps >> card & 1
        can_use = view.tricks_needed > 0 and self.meets_aim(card) is not False
        if not (can_ruff and can_use and self.is_last_of_suit(card)):
            return None
        suit = suit_name(1 << card)
        order = f"{verb} {trial.name} to make a void in {suit}"
        return Idea("make a void", order, f"After that you can ruff {suit}.")

    def _lead_idea(self, trial: Trial) -> Idea:
        view, card, name, chance = self.view, trial.move, trial.name, self.trick_chance(trial)
        if view.trumps >> card & 1 and view.tricks_needed > 1 and view.hand & ~view.trumps:
            drawn = is_among(view.trumps)[trial.endings["moves"][:, 1 : view.players]].sum(axis=1)
            if drawn.mean() >= 1 and (chance >= LIKELY or count(view.hand & view.trumps) > 2):
                point = f"It pulls about {drawn.mean():.0f} of theirs."
                return Idea("draw trumps", f"Draw trumps with {name}", point)
        if chance >= LIKELY:
            if masters(1 << card, view.unseen):
                return Idea("cash", f"Cash {name}")
            return Idea("win", f"Lead {name} for a trick")
        if chance >= LONG_SHOT and view.tricks_needed > 0:
            return Idea("try", f"Try for a trick with {name}")
        shed = self._shed(trial)
        return self._void(trial, "Lead") or Idea(
            "exit", f"Get off lead with {name}", shed.point if shed else ""
        )

    def _plain_idea(self, trial: Trial) -> Idea:
        view, card, name = self.view, trial.move, trial.name
        if not view.led:
            return self._lead_idea(trial)
        if suit_of(card) == view.led:
            idea, shed = self.follow_idea(trial), self._shed(trial)
            if shed and idea.name == "follow":
                return shed
            return idea._replace(point=shed.point) if shed else idea
        if view.trumps >> card & 1:
            kind = "overruff" if view.trumps >> view.winning & 1 else "ruff"
            kind = kind if self.is_on_top(card) else "underruff"
            return Idea(kind, f"{kind.title()} with {name}")
        return self._shed(trial) or self._void(trial, "Throw") or self.discard_idea(trial)

    def idea(self, trial: Trial) -> Idea:
        idea = self._plain_idea(trial)
        is_unwanted = self.view.tricks_needed == 0 and not self.is_better_missed(trial)
        if is_unwanted and idea.name in ("win", "cash") and self.wins_trick(trial.move) is None:
            verb = "Play" if self.view.led else "Lead"
            idea = idea._replace(order=f"{verb} {trial.name}, and hope that it is beaten")
        return self._sacrifice(trial) or idea

    def _need_line(self, trial: Trial) -> str:
        view, needed = self.view, self.view.tricks_needed
        if not self.is_alive:
            need = "Your bid is lost anyway"
        elif self.is_better_missed(trial):
            need = "Missing your bid pays more under these rules"
        elif view.tricks_left == 1 or needed == 0:
            need = "You need this trick" if needed else "You want no more tricks"
            need = need if view.bid else "You want no tricks"
        elif needed == view.tricks_left:
            need = "You need every trick that is left"
        else:
            last = "last " if view.tricks_left < view.cards else ""
            need = f"You need {needed} of the {last}{view.tricks_left} tricks"
        trick = "it" if need.endswith("this trick") else "this one"
        clause = self.trick_clause(trial, trick if self.is_alive else "this trick")
        is_discard = view.led and not (view.led | view.trumps) >> trial.move & 1
        return f"{need}.{'' if is_discard else f' {clause}.'} {self.idea(trial).point}".strip()

    def _rival_line(self, trials: Sequence[Trial]) -> list[str]:
        if not trials[1:] or (at := self.victim(*trials)) is None:
            return []
        bid = self.view.bid_of(at)

        def is_made(move: int) -> bool | None:
            possible = self.trick_ranges(move)[at]
            return False if bid not in possible else len(possible) == 1 or None

        who, does = f"{capital(self.name_of(at))}, who bid {bid or 'nil'}, then", "makes it"
        return [compared(who, does, trials, lambda trial: self._makes_bid(at, trial), is_made)]

    def foil(self, runner_up: Trial) -> Trial:
        return self._safest if self._sacrifice(self.trials[0]) else runner_up

    def lines(self, trials: Sequence[Trial]) -> list[str]:
        own = compared("You", "make your bid", trials, lambda t: t.option.chance, self.meets_aim)
        says_more = self.is_alive and int(self.view.tricks_left) > 1
        return [self._need_line(trials[0]), *[own] * says_more, *self._rival_line(trials)]

    def remarks(self) -> list[str]:
        is_first_trick = self.view.tricks_left == self.view.cards
        return self.table_remark(self.view.total_bid, "The table is") if is_first_trick else []


class OhioAdviser(Adviser):
    view: View

    def reasons(self) -> Reasons:
        return (BidReasons if self.view.bidding else CardReasons)(self.view)

    def score_limits(self, move: int) -> tuple[float, float]:
        view = self.view
        points = view.round_.points[move if view.bidding else view.bid, : view.cards + 1] / POINT
        return points.min(), points.max()

    def exact_outcomes(self, position: Position) -> tuple[np.ndarray, np.ndarray] | None:
        return one_card.exact_outcomes(position)
