"""Rules by name, from a TOML file, or changed in Python."""

import os
import tomllib
from pathlib import Path
from typing import Any

from ohio_lab.base.errors import InputError, brief
from ohio_lab.base.text import choose, plain, read_text
from ohio_lab.model.game import CardGame, game_of, games
from ohio_lab.model.rules import GameRules, as_options, with_options

RULES_FORMAT = 1
MAX_FILE_BYTES = 100_000

RulesSource = str | os.PathLike[str] | GameRules


def rules(base: RulesSource = "ohio", /, **options: Any) -> Any:
    """Return a preset, a TOML file's rules or other rules, with any `options` changed.

    >>> rules("ohio", players=5, hook="always", scoring={"system": "wizard", "made": 25}).players
    5
    """
    if isinstance(base, GameRules):
        return with_options(base, options) if options else base
    if not isinstance(base, str | os.PathLike):
        raise InputError(f"Rules must be a preset's name or a TOML file, not {brief(base)}.")
    path = Path(base)
    if plain(base) not in _presets() and (
        path.suffix or len(path.parts) > 1 or os.path.isfile(path)  # noqa: PTH113
    ):
        return rules(_read_file(path.expanduser()), **options)
    return with_options(_preset(base), options)


def game_rules(source: RulesSource, cards: int | None) -> GameRules:
    """Return the rules of a whole game, or with `cards` of one round of that size."""
    found: GameRules = rules(source)
    return found if cards is None else game_of(found).one_round(found, cards)


def _presets() -> dict[str, CardGame]:
    return {name: game for game in games().values() for name in game.presets}


def _preset(name: object) -> Any:
    name = choose("preset", name, _presets())
    game = _presets()[name]
    return with_options(game.usual_rules, {"name": name} | game.presets[name])


def _read_file(path: Path) -> Any:
    text = read_text(path, MAX_FILE_BYTES)
    try:
        options = tomllib.loads(text)
        house_rules = (key for game in games().values() for key in as_options(game.usual_rules))
        keys = ("format", "extends", *house_rules)
        named = {choose("key", key, keys): value for key, value in options.items()}
        if len(named) < len(options):
            raise InputError("A key is given twice, in different spellings.")
        if (version := named.pop("format", RULES_FORMAT)) not in (RULES_FORMAT, str(RULES_FORMAT)):
            raise InputError(f"This release reads format {RULES_FORMAT}, not {brief(version)}.")
        return with_options(_preset(named.pop("extends", "ohio")), {"name": path.stem} | named)
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path} is not valid TOML: {error}.") from None
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
