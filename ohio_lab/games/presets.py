"""Rules by name, from a TOML file, or changed in Python."""

import os
import tomllib
from pathlib import Path
from typing import Any

from ohio_lab.core.errors import InputError, brief
from ohio_lab.core.text import choose, plain, read_text
from ohio_lab.games.ohio.rules import Rules, single_round
from ohio_lab.games.peskac.rules import PeskacRules
from ohio_lab.games.rulebook import GameRules, with_options

RULES_FORMAT = 1
MAX_FILE_BYTES = 100_000

OHIO_PRESETS: dict[str, dict[str, Any]] = {
    "ohio": {},
    "ohio-hook": {"hook": 5},
    "oh-hell": {
        "schedule": "down-up",
        "max_cards": 10,
        "trump": "turned",
        "hook": "always",
        "scoring": "basic",
        "nil_bonus": None,
        "nil_rounds": "all",
    },
}
PESKAC_PRESETS: dict[str, dict[str, Any]] = {
    "peskac": {},
    "minuses": {"schedule": "minuses"},
    "sevens": {"schedule": "sevens"},
}
PRESETS = OHIO_PRESETS | PESKAC_PRESETS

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
    if plain(base) not in PRESETS and (path.suffix or len(path.parts) > 1 or os.path.isfile(path)):  # noqa: PTH113
        return rules(_read_file(path.expanduser()), **options)
    return with_options(_preset(base), options)


def game_rules(source: RulesSource, cards: int | None) -> GameRules:
    """Return the rules of a whole game, or with `cards` of one round of that size."""
    found: GameRules = rules(source)
    return found if cards is None else single_round(ohio_only(found, "A hand size"), cards)


def ohio_only(found: GameRules, what: str) -> Rules:
    if not isinstance(found, Rules):
        raise InputError(f"{what} is for Ohio and its relatives, and not for {found.name}.")
    return found


def _preset(name: object) -> Any:
    name = choose("preset", name, PRESETS)
    return with_options(Rules(name) if name in OHIO_PRESETS else PeskacRules(name), PRESETS[name])


def _read_file(path: Path) -> Any:
    text = read_text(path, MAX_FILE_BYTES)
    try:
        options = tomllib.loads(text)
        keys = ("format", "extends", *Rules.__dataclass_fields__, *PeskacRules.__dataclass_fields__)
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
