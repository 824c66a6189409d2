"""Who sits at the table: telling people from bots, and what each is called."""

import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from difflib import get_close_matches
from functools import partial
from numbers import Integral
from typing import NamedTuple

from rich.cells import cell_len, set_cell_size

from ohio_lab.base.errors import InputError, brief, whole_number
from ohio_lab.base.progress import in_background, result_of, wait_for_compiler
from ohio_lab.base.text import printable
from ohio_lab.bots.bot import Bot, compiled_policies, policies_of, seats_for
from ohio_lab.bots.built_in import BUILT_IN
from ohio_lab.bots.naming import BotSource, find_bot, is_bot_file, is_built_in, split_names
from ohio_lab.bots.part import bots_of
from ohio_lab.bots.policy import with_arguments
from ohio_lab.core.game import CardGame, game_of
from ohio_lab.core.round import Round
from ohio_lab.core.rules import GameRules
from ohio_lab.engine.seating import SeatedBot
from ohio_lab.store.codec import MAX_LINE_UP
from ohio_lab.store.records import OWN_BOT, RecordedGame

PlayersSource = BotSource | Iterable[BotSource]

MAX_NAME = 40
USUAL_PERSON = "You"


class Player(NamedTuple):
    name: str
    bot: Bot | None  # None for a person


def usual_bot(game: CardGame) -> str:
    """Name the bot for a seat that nobody was named for. `master` can play any game."""
    return "expert" if "expert" in bots_of(game).kernels else "master"


def read_players(source: PlayersSource | None, rules: GameRules) -> list[Player]:
    """Seat the players named, and the usual bot in the seats left over."""
    seats, filler = rules.players, usual_bot(game_of(rules))
    if source is None:
        source = [USUAL_PERSON]
    elif isinstance(source, str):
        source = _split(source)
    listed = list(source) if isinstance(source, Iterable) else [source]
    if not 1 <= len(listed) <= seats:
        raise InputError(
            f"These rules seat {seats} players, but {len(listed)} were named. "
            f"Name from 1 to {seats}: {filler} takes the seats left over."
        )
    players = [_read_player(item) for item in listed + [filler] * (seats - len(listed))]
    names = [player.name.casefold() for player in players]
    for player in players:
        if player.bot is None and names.count(player.name.casefold()) > 1:
            raise InputError(f"Two players are called {brief(player.name)}. Give each a name.")
    return players


def _split(text: str) -> list[str]:
    if len(text) > MAX_LINE_UP:
        raise InputError(f"The players take more than the limit of {MAX_LINE_UP:,} characters.")
    text = text.strip().rstrip(",;")
    names, words = split_names(text), split_names(text, at_spaces=True)
    # "Ana expert novice" is three players, but "Ana Maria" is one.
    return words if len(names) == 1 and len(words) > 1 and any(map(is_built_in, words)) else names


def _read_player(source: object) -> Player:
    if isinstance(source, str):
        name = source.strip()
        if not is_built_in(name) and not is_bot_file(name):
            return Player(checked_name(name), None)
    bot = find_bot(source)
    return Player(bot.name, bot)


def checked_name(name: str) -> str:
    if not name:
        raise InputError("A player's name is missing.")
    if len(name) > MAX_NAME:
        raise InputError(f"The name {brief(name)} is over the limit of {MAX_NAME} characters.")
    if printable(name) != name:
        raise InputError(f"The name {brief(name)} has a character that cannot be shown.")
    if name.islower() and (near := get_close_matches(name, BUILT_IN, 1, cutoff=0.8)):
        raise InputError(
            f"Unknown bot {brief(name)}. Did you mean {near[0]!r}? "
            "To seat a person of that name, give it a capital letter."
        )
    return name


def shortened(text: str, width: int) -> str:
    """Cut text to `width` columns. Its end stays, since that often tells two names apart."""
    if cell_len(text) <= width:
        return text
    end = text[-max(width // 5, 2) :]
    return f"{set_cell_size(text, max(width - cell_len(end) - 1, 1)).rstrip()}…{end}"


def bot_spec_of(bot: Bot | None) -> str | None:
    """Return the text that brings a built-in bot back. A record never names code to be run."""
    if bot is None:
        return None
    bidder, player = policies_of(bot)
    usual = BUILT_IN.get(bidder.origin)
    if usual is None or bidder != player or bidder.build is not usual.build:
        return OWN_BOT
    changes = {
        key: value for key, value in bidder.parameters if (key, value) not in usual.parameters
    }
    bot_spec = with_arguments(bidder.origin, changes)
    return bot_spec if is_built_in(bot_spec) else OWN_BOT


def find_seat(kind: str, wanted: object, labels: Sequence[str]) -> int:
    """Read a player's name as the table shows it, or a seat's number."""
    folded, text = [label.casefold() for label in labels], str(wanted).strip().casefold()
    if isinstance(wanted, Integral):
        return whole_number(f"As a seat's number, {kind}", wanted, 0, len(labels) - 1)
    if text in folded:
        return folded.index(text)
    if re.fullmatch("[0-9]{1,9}", text):
        return find_seat(kind, int(text), labels)
    raise InputError(
        f"{kind} must be a seat from 0 to {len(labels) - 1}, or one of {', '.join(labels)}; "
        f"not {brief(wanted)}."
    )


def bot_specs_in(game: RecordedGame) -> list[str | None]:
    """Return each seat's bot as it would be typed, or None for a person."""
    return game.bots or [name if is_built_in(name) else None for name in game.names]


def built_in_bot(bot_spec: str | None) -> Bot | None:
    """Bring back a record's bot, unless it is a user's own or its weights are gone."""
    with suppress(InputError):
        return find_bot(bot_spec) if bot_spec and is_built_in(bot_spec) else None
    return None


def seated(bot: Bot, game: CardGame) -> Callable[[Round], int]:
    """Compile a bot, say so if that takes long, and return the function that asks its move."""
    wait_for_compiler(in_background(partial(seats_for, [bot], game)))
    seated_bot = SeatedBot(bot)
    is_plain = all(policy.is_plain_python for policy in compiled_policies(bot, game))

    def move_in(round: Round) -> int:
        ask = partial(seated_bot.move, *round.position)
        # Compiled code does not hear Ctrl-C, so it runs in a thread that can be left behind.
        move, _ = ask() if is_plain else result_of(in_background(ask))
        return move

    return move_in
