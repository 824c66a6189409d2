"""Reading each house rule from the ways in which people write it."""

import re
from collections.abc import Callable

from ohio_lab.base.errors import InputError, brief, whole_number
from ohio_lab.base.text import choose, plain
from ohio_lab.cards.notation import RANKS, SUIT_NAMES, find_rank, find_suit, means_no_trump
from ohio_lab.cards.sets import DECK_SIZE
from ohio_lab.core.match import MAX_PLAYERS
from ohio_lab.core.rules import MAX_ROUNDS, NO, read_items, read_switch
from ohio_lab.games.ohio.rules.dtypes import MAX_CARDS, MIN_PLAYERS, ONE_CARD_RULES
from ohio_lab.games.ohio.rules.scoring import read_points

SCHEDULES = ("ohio", "up", "down", "up-down", "down-up", "romanian")
FIRST_PLAYERS = ("after-dealer", "dealer")
ROTATION = ("spades", "hearts", "diamonds", "clubs")


def _number(name: str, value: object, least: int, most: int) -> int:
    if isinstance(value, str) and re.fullmatch(r"\s*[0-9]{1,9}\s*", value):
        value = int(value)
    return whole_number(name, value, least, most)


def _is_word(value: object) -> bool:
    return isinstance(value, str) and not re.match(r"\s*[0-9]", value)


def read_schedule(value: object) -> str | tuple[int, ...]:
    if _is_word(value):
        return choose("schedule", value, SCHEDULES)
    sizes = read_items("schedule", value)
    return tuple(_number("A hand size in the schedule", size, 1, DECK_SIZE) for size in sizes)


def _read_one_trump(value: object, *more: str) -> str:
    if means_no_trump(value):
        return "none"
    if (suit := find_suit(str(value))) is not None:
        return SUIT_NAMES[suit]
    word = "turned" if plain(value) == "turned-up" else value
    return choose("trump", word, ("turned", "random", "none", *SUIT_NAMES, *more))


def read_trump(value: object) -> str | tuple[str, ...]:
    if isinstance(value, str) and re.search("[,;]", value):
        value = re.split("[,;]", value.strip(",; "))
    if isinstance(value, list | tuple):
        return tuple(_read_one_trump(item) for item in read_items("trump", value))
    return _read_one_trump(value, "rotation", "ohio")


def read_hook(value: object) -> str | int:
    if isinstance(value, bool) or value is None or _is_word(value):
        return "always" if read_switch("hook", value) else "off"
    return _number("hook", value, 1, MAX_CARDS)


def read_nil_bonus(value: object) -> float | None:
    if isinstance(value, bool) or value is None or plain(value) in NO:
        if value is True:
            raise InputError("nil_bonus must be a number of points, or false for none.")
        return None
    return read_points("nil_bonus", value)


def read_nil_rounds(value: object) -> str | tuple[int, ...]:
    if _is_word(value):
        return choose("value for nil_rounds", value, ("no-trump", "all"))
    numbers = read_items("nil_rounds", value)
    return tuple(_number("A round in nil_rounds", number, 1, MAX_ROUNDS) for number in numbers)


def read_lowest_card(value: object) -> str:
    """Read a rank, or `romanian` for the highest eight cards for each player."""
    if plain(value) == "romanian":
        return "romanian"
    if (rank := find_rank(str(value))) is None:
        raise InputError(f"lowest_card must be a rank, such as 7 or J, not {brief(value)}.")
    return RANKS[rank].replace("T", "10")


READERS: dict[str, Callable[[object], object]] = {
    "players": lambda value: _number("players", value, MIN_PLAYERS, MAX_PLAYERS),
    "schedule": read_schedule,
    "min_cards": lambda value: _number("min_cards", value, 1, MAX_CARDS),
    "max_cards": lambda v: None if plain(v) in NO else _number("max_cards", v, 1, MAX_CARDS),
    "step": lambda value: _number("step", value, 1, MAX_CARDS),
    "trump": read_trump,
    "hook": read_hook,
    "bidding": lambda value: choose("value for bidding", value, ("in-turn", "simultaneous")),
    "first_bid": lambda value: choose("value for first_bid", value, FIRST_PLAYERS),
    "first_lead": lambda value: choose("value for first_lead", value, FIRST_PLAYERS),
    "must_trump": lambda value: read_switch("must_trump", value),
    "nil_bonus": read_nil_bonus,
    "nil_rounds": read_nil_rounds,
    "lowest_card": read_lowest_card,
    "one_card": lambda value: choose("value for one_card", value, ONE_CARD_RULES),
}
