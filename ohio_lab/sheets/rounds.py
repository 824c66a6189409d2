"""What a round's cells say, and whether it can have happened.

A round that cannot have happened is left out whole, since any of its cells may be the wrong one.
"""

import re
import unicodedata
from collections import Counter, defaultdict
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

from ohio_lab.base.errors import InputError, brief
from ohio_lab.cards.sets import DECK_SIZE
from ohio_lab.games.ohio.rules.house_rules import Rules, round_at_table
from ohio_lab.render.result import counted
from ohio_lab.sheets.layouts import OUTCOMES, Written

YES = {"yes", "y", "true", "t", "1", "made", "hit", "ok", "won", "✓", "✔", "✅", "☑", "+"}
NO = {"no", "n", "false", "f", "0", "missed", "miss", "failed", "lost", "✗", "✘", "×", "❌", "☐"}


class Unusable(Exception):
    """Why a round is left out."""


@lru_cache(maxsize=4096)
def number_in(text: str) -> float | None:
    text = unicodedata.normalize("NFKC", text).lower().replace("−", "-").replace("–", "-")
    if text in ("nil", "zero"):
        return 0
    text = re.sub(r"(?<=\d)[, '](?=\d{3}(?!\d))", "", text.lstrip("'")).replace(",", ".")
    return float(text) if re.fullmatch(r"[+-]?\d{1,9}(\.\d*)?", text) else None


@lru_cache(maxsize=4096)
def _count_in(label: str) -> int | None:
    """Read `7`, `Round 7` or `7 cards`."""
    found = re.fullmatch(r"[^\d-]*(\d{1,6})(?:[.,]0*)?\D*", label)
    return int(found[1]) if found else None


def _mark(text: str) -> str:
    return text.casefold().rstrip("\ufe0f.!") if number_in(text) is None else f"{number_in(text):g}"


def settle_outcomes(rounds: list[Written]) -> None:
    """Give each entry `tricks` or `made`. `Won` and `Made` can head either numbers or ticks."""
    entries = [entry for round in rounds for entry in round.entries]
    kinds = sorted(OUTCOMES & {kind for entry in entries for kind in entry})
    columns = {kind: [entry.pop(kind, None) for entry in entries] for kind in kinds}
    for kind, texts in columns.items():
        marks = {text: _mark(text) for text in set(texts) if text}
        counts = Counter(marks[text] for text in texts if text)
        numbers = sum(count for mark, count in counts.items() if mark.isdigit())
        is_count = kind == "tricks" or (
            kind == "made" and "tricks" not in kinds and any(map(str.isdigit, {*counts} - YES - NO))
        )
        is_count &= 2 * numbers >= counts.total()
        # A cross is a miss beside ticks. On its own, it could as well be a tick.
        no = NO | {"x"} if YES & {*counts} else NO
        meanings = dict.fromkeys(YES, "yes") | dict.fromkeys(no, "no")
        if kind == "missed":
            meanings |= dict.fromkeys(YES - {"made", "hit"}, "no")
            meanings |= dict.fromkeys(NO - {"missed", "miss", "failed"}, "yes")
        for entry, text in zip(entries, texts, strict=True):
            if text is not None and is_count:
                entry["tricks"] = text
            elif text is not None:
                entry["made"] = meanings.get(marks.get(text, ""), text)


def split_games(rounds: list[Written]) -> list[list[Written]]:
    """Cut one grid's rounds into games, and number the rounds of each."""
    numbers = [_count_in(round.labels.get("round", "")) for round in rounds]
    steps = [b - a for a, b in pairwise(n for n in numbers if n is not None)]
    if "cards" not in rounds[0].labels and (-1 in steps or steps.count(0) > 1):
        numbers = [None] * len(rounds)  # the rounds are called by their hand sizes
    is_numbered = any(numbers)
    games: list[list[Written]] = []
    open_games: dict[Any, tuple[list[Written], set[int]]] = {}
    for round, number in zip(rounds, numbers, strict=True):
        key = round.labels.get("date"), round.labels.get("game"), is_numbered or round.part
        if key not in open_games or number in open_games[key][1]:
            open_games[key] = [], set()
            games.append(open_games[key][0])
        game, seen = open_games[key]
        if number is None:
            round.number = game[-1].number + 1 if game else 1
        else:
            round.number = number
            seen.add(number)
        game.append(round)
    return [sorted(game, key=lambda round: round.number) for game in games]


def _tricks_in(round: Written) -> float | None:
    tricks = [number_in(entry.get("tricks", "")) for entry in round.entries]
    return None if None in tricks else sum(filter(None, tricks)) or None


def hand_sizes(game: list[Written], rules: Rules, is_stated: bool) -> list[int] | None:
    """Return the hand sizes of a game that has no column for them, if they can be known.

    The schedule or the round's label will do if the tricks bear it out, or with no tricks if the
    user chose the rules.
    """
    players = Counter(len(round.entries) for round in game).most_common(1)[0][0]
    options = [[_count_in(round.labels.get("round", "")) or 0 for round in game]]
    with suppress(InputError, IndexError):
        schedule = replace(rules, players=max(players, 1)).hand_sizes
        options.insert(0, [schedule[round.number - 1] for round in game])
    totals = list(map(_tricks_in, game))
    if not any(totals):
        counts_up = options[-1] in ([round.number for round in game], [0] * len(game))
        return options[0] if is_stated and options[1:] and counts_up else None
    agreed = [sum(a == b for a, b in zip(sizes, totals, strict=True)) for sizes in options]
    is_borne_out = max(agreed) >= 0.75 * sum(map(bool, totals))
    return options[agreed.index(max(agreed))] if is_borne_out else None


def _whole(entry: dict[str, str], kind: str, cards: int | None) -> int:
    value, whose = number_in(entry[kind]), f"{entry['player']}'s {kind}"
    if not entry[kind]:
        raise Unusable(f"the cell for {whose} is blank")
    if value is None or value % 1 or value < 0:
        raise Unusable(f"{brief(entry[kind])} cannot be {whose}")
    if value > (cards or DECK_SIZE):
        raise Unusable(f"{whose} cannot be {value:g} with {counted(cards or DECK_SIZE, 'card')}")
    return int(value)


def _made(entry: dict[str, str]) -> bool:
    if entry["made"] not in ("yes", "no"):
        shown = brief(entry["made"]) if entry["made"] else "a blank"
        raise Unusable(f"{shown} does not say whether {entry['player']} made the bid")
    return entry["made"] == "yes"


def _could_end_so(bids: list[int], made: list[bool], cards: int) -> bool:
    """Say whether any sharing of the tricks makes just these bids."""
    totals = 1  # the set of the tricks that the players so far may have taken between them
    for bid, is_made in zip(bids, made, strict=True):
        before, totals = totals, 0
        for tricks in [bid] if is_made else {*range(cards + 1)} - {bid}:
            totals |= before << tricks
    return bool(totals >> cards & 1)


def check_round(
    round: Written, cards: int | None
) -> tuple[int | None, list[int], list, list[bool]]:
    """Return a round's hand size, bids, tricks and bids made. What was not noted is None."""
    entries = round.entries
    if not any(_mark(e.get(k, "")) not in ("", "0") for e in entries for k in ("bid", *OUTCOMES)):
        raise Unusable("it was not played")
    names = Counter(entry["player"] for entry in entries)
    if "" in names:
        raise Unusable("a player has no name")
    if len(names) < len(entries):
        raise Unusable(f"{names.most_common(1)[0][0]} is in it more than once")
    if "cards" in round.labels:
        sizes = {entry.get("cards", round.labels["cards"]) for entry in entries}
        cards = _count_in(round.labels["cards"])
        if not cards or cards > DECK_SIZE or {*map(_count_in, sizes)} != {cards}:
            shown = " and ".join(brief(size) if size else "a blank" for size in sorted(sizes))
            raise Unusable(f"{shown} cannot be the number of cards")
    bids = [_whole(entry, "bid", cards) for entry in entries]
    if len(entries) < 2:
        raise Unusable(f"only {entries[0]['player']} is in it")
    if not all("tricks" in entry for entry in entries):
        made = [
            _made(entry) if "made" in entry else _whole(entry, "tricks", cards) == bid
            for entry, bid in zip(entries, bids, strict=True)
        ]
        if cards and not _could_end_so(bids, made, cards):
            raise Unusable(f"no sharing of {counted(cards, 'trick')} makes just those bids")
        return cards, bids, [None] * len(bids), made
    tricks = [_whole(entry, "tricks", cards) for entry in entries]
    if sum(tricks) != (cards or sum(tricks) or 1):
        dealt = f", but each player had {counted(cards, 'card')}" if cards else ""
        raise Unusable(f"the tricks add up to {sum(tricks)}{dealt}")
    made = [bid == taken for bid, taken in zip(bids, tricks, strict=True)]
    for entry, is_made in zip(entries, made, strict=True):
        if entry.get("made") and _made(entry) != is_made:
            raise Unusable(f"{entry['player']}'s tricks and the mark for a made bid disagree")
    return sum(tricks), bids, tricks, made


def seats_and_positions(round: Written, positions_move: bool) -> tuple[list, list]:
    """Players are taken to be listed in the order in which they sit, unless seats are given."""
    entries, players = round.entries, len(round.entries)

    def ranks(kind: str) -> list[int] | None:
        numbers: list[Any] = [_count_in(entry.get(kind, "")) for entry in entries]
        are_known = None not in numbers and len(set(numbers)) == players
        return [sorted(numbers).index(number) for number in numbers] if are_known else None

    seats = ranks("seat") or list(range(players))
    if positions_move and (positions := ranks("position")):
        return seats, positions
    said = [entry.get("dealer", round.labels.get("dealer", "")).casefold() for entry in entries]
    names = [entry["player"].casefold() for entry in entries]
    for dealers in (
        [name in said for name in names],
        [_mark(text) in YES | {"x", "*", "d", "dealer"} for text in said],
        ["seat" in entry and entry["seat"].casefold() in said for entry in entries],
        [any(text and name.startswith(text) for text in said) for name in names],
    ):
        if any(said) and sum(dealers) == 1:
            return seats, [(seat - seats[dealers.index(True)] - 1) % players for seat in seats]
    return seats, [None] * players


def ends_in_totals(game: list[Written]) -> bool:
    """Say whether the last row has no label, and adds up the bids above it."""
    *above, last = game
    if len(above) < 3 or last.labels.get("round") or last.labels.get("cards"):
        return False
    sums: dict[str, float] = defaultdict(float)
    for entry in (entry for round in above for entry in round.entries):
        sums[entry["player"]] += number_in(entry["bid"]) or 0
    return any(sums.values()) and sums == {e["player"]: number_in(e["bid"]) for e in last.entries}


class Played(NamedTuple):
    """A round that counts. What was not noted is None."""

    name: str
    written: Written
    cards: int | None
    bids: list[int]
    tricks: list[int | None]
    made: list[bool]

    def alone(self, rules: Rules) -> Rules | None:
        """Return the rules of this round as a game of its own."""
        own: Rules | None = self.written.rules
        return own or _alone(rules, len(self.bids), self.written.number, self.cards)


@lru_cache(maxsize=4096)
def _alone(rules: Rules, players: int, number: int, cards: int | None) -> Rules | None:
    with suppress(InputError):
        return round_at_table(rules, players, max(number, 1) - 1, cards) if cards else None
    return None
