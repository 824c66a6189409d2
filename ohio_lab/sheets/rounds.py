"""Whether a round on a score sheet can have happened.

One that cannot is left out whole, since any of its cells may be the wrong one.
"""

from collections import Counter
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from ohio_lab.base.errors import InputError, brief
from ohio_lab.cards.sets import DECK_SIZE
from ohio_lab.games.ohio.rules.house_rules import Rules, round_at_table
from ohio_lab.render.result import counted
from ohio_lab.sheets.cells import YES, could_end_so, count_in, mark_in, number_in
from ohio_lab.sheets.layouts import Written

MOST_DECKS = 3


class Unusable(Exception):
    """Why a round is left out."""


class Played(NamedTuple):
    """A round that counts. What was not noted is None."""

    name: str
    written: Written
    cards: int | None
    bids: list[int]
    tricks: list[int] | list[None]
    made: list[bool]

    def alone(self, rules: Rules) -> Rules | None:
        """Return the rules of this round as a game of its own."""
        written = self.written
        return written.rules or round_alone(rules, len(self.bids), written.number, self.cards)


@lru_cache(maxsize=4096)
def round_alone(rules: Rules, players: int, number: int, cards: int | None) -> Rules | None:
    with suppress(InputError):
        return round_at_table(rules, players, max(number, 1) - 1, cards) if cards else None
    return None


def scheduled_sizes(game: list[Written], rules: Rules) -> list[int]:
    """Return the hand size that the rules give each round of a game, or 0 for none."""
    players = Counter(len(round.entries) for round in game).most_common(1)[0][0]
    with suppress(InputError, IndexError):
        schedule = replace(rules, players=max(players, 1)).hand_sizes
        return [schedule[round.number - 1] for round in game]
    return [0] * len(game)


def _tricks_in(round: Written) -> float:
    return sum(number_in(entry.get("tricks", "")) or 0 for entry in round.entries)


def settle_sizes(game: list[Written], rules: Rules, is_stated: bool) -> bool:
    """Give a game's rounds their hand sizes, and say whether those can be known.

    With no column for them, the schedule or the round's label will do if the tricks bear it out,
    or with no tricks if the user chose the rules.
    """
    if "cards" in game[0].labels:
        for round in game:
            round.cards = count_in(round.labels.get("cards", ""))
        return True
    sizes = scheduled_sizes(game, rules)
    labels = [count_in(round.labels.get("round", "")) or 0 for round in game]
    if any(totals := list(map(_tricks_in, game))):

        def agreed(option: list[int]) -> int:
            return sum(0 < size == total for size, total in zip(option, totals, strict=True))

        sizes = max(sizes, labels, key=agreed)
        is_known = agreed(sizes) >= 0.75 * sum(map(bool, totals))
    else:
        counts_up = labels in ([round.number for round in game], [0] * len(game))
        is_known = is_stated and all(sizes) and counts_up
    for round, size in zip(game, sizes, strict=True):
        round.cards = size or None if is_known else None
    return is_known


def _whole(entry: dict[str, str], kind: str, cards: int | None) -> int:
    text = entry.get(kind, "")
    value, whose = number_in(text), f"{entry['player']}'s {kind}"
    if not text:
        raise Unusable(f"the cell for {whose} is blank")
    if value is None or value % 1 or value < 0:
        raise Unusable(f"{brief(text)} cannot be {whose}")
    if value > (cards or DECK_SIZE):
        raise Unusable(f"{whose} cannot be {value:g} with {counted(cards or DECK_SIZE, 'card')}")
    return int(value)


def _made(entry: dict[str, str]) -> bool:
    if entry["made"] not in ("yes", "no"):
        shown = brief(entry["made"]) if entry["made"] else "a blank"
        raise Unusable(f"{shown} does not say whether {entry['player']} made the bid")
    return entry["made"] == "yes"


def checked_round(round: Written, name: str) -> Played:
    entries, cards = round.entries, round.cards
    if all(mark_in(e.get(k, "")) in ("", "0") for e in entries for k in ("bid", "tricks", "made")):
        raise Unusable("it was not played")
    names = Counter(entry["player"] for entry in entries)
    if "" in names:
        raise Unusable("a player has no name")
    if len(names) < len(entries):
        raise Unusable(f"{names.most_common(1)[0][0]} is in it more than once")
    if "cards" in round.labels:
        sizes = {entry.get("cards", round.labels["cards"]) for entry in entries}
        if not cards or cards > DECK_SIZE or {*map(count_in, sizes)} != {cards}:
            shown = " and ".join(brief(size) if size else "a blank" for size in sorted(sizes))
            raise Unusable(f"{shown} cannot be the number of cards")
    bids = [_whole(entry, "bid", cards) for entry in entries]
    if len(entries) < 2:
        raise Unusable(f"only {entries[0]['player']} is in it")
    if round.fault:
        raise Unusable(round.fault)
    if any("made" in entry and "tricks" not in entry for entry in entries):
        made = [
            _made(entry) if "made" in entry else _whole(entry, "tricks", cards) == bid
            for entry, bid in zip(entries, bids, strict=True)
        ]
        if cards and not could_end_so(bids, made, cards):
            raise Unusable(f"no sharing of {counted(cards, 'trick')} makes just those bids")
        return Played(name, round, cards, bids, [None] * len(bids), made)
    are_all_taken = _tricks_in(round) == cards  # so a blank can only be none
    tricks = [
        0 if are_all_taken and not entry.get("tricks") else _whole(entry, "tricks", cards)
        for entry in entries
    ]
    if sum(tricks) != (cards or sum(tricks) or 1):
        dealt = f", but each player had {counted(cards, 'card')}" if cards else ""
        raise Unusable(f"the tricks add up to {sum(tricks)}{dealt}")
    if not cards and (
        sum(tricks) * len(tricks) > MOST_DECKS * DECK_SIZE or max(bids) > sum(tricks)
    ):
        raise Unusable(f"those bids and {counted(sum(tricks), 'trick')} cannot be one round's")
    made = [bid == taken for bid, taken in zip(bids, tricks, strict=True)]
    for entry, is_made in zip(entries, made, strict=True):
        if entry.get("made") and _made(entry) != is_made:
            raise Unusable(f"{entry['player']}'s tricks and the mark for a made bid disagree")
    return Played(name, round, sum(tricks), bids, tricks, made)


def seats_and_positions(
    round: Written, rules: Rules, positions_move: bool
) -> tuple[list[int], list[int] | list[None]]:
    """Players are taken to be listed in the order in which they sit, unless seats are given."""
    entries, players = round.entries, len(round.entries)

    def ranks(kind: str) -> list[int] | None:
        numbers = [n for entry in entries if (n := count_in(entry.get(kind, ""))) is not None]
        return list(map(sorted(numbers).index, numbers)) if len({*numbers}) == players else None

    seats = ranks("seat") or list(range(players))
    if positions_move and (positions := ranks("position")):
        return seats, positions
    said = [entry.get("dealer", round.labels.get("dealer", "")).casefold() for entry in entries]
    names = [entry["player"].casefold() for entry in entries]
    for dealers in (
        [name in said for name in names],
        [mark_in(text) in YES | {"x", "*", "d", "dealer"} for text in said],
        ["seat" in entry and entry["seat"].casefold() in said for entry in entries],
        [any(text and name.startswith(text) for text in said) for name in names],
    ):
        if any(said) and sum(dealers) == 1:
            first = seats[dealers.index(True)] - replace(rules, players=players).dealer_position
            return seats, [(seat - first) % players for seat in seats]
    return seats, [None] * players
