"""Rules by name, from a TOML file, or changed in Python."""

import os
import re
import tomllib
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from ohio_lab.base.errors import InputError, brief
from ohio_lab.base.files import user_path
from ohio_lab.base.text import choose, plain, read_text
from ohio_lab.core.game import CardGame, games
from ohio_lab.core.rules import GameRules

RULES_FORMAT = 1
MAX_FILE_BYTES = 100_000
MAX_DOTS = 20  # in one key: tomllib's time and memory grow with the square of their number

_STRING_OR_COMMENT = re.compile(r""""(?:\\.|[^"\\\n])*"?|'[^'\n]*'?|#.*""")
# What people type that TOML forbids, as seen in a line without its strings and comments.
_TOML_SLIPS = {
    r"[“”„‟‘’‚«»]": 'Use straight quotes ("), not curly ones.',
    r"[^\S \t\r]|[\u200b-\u200d\u2060\ufeff]": (
        "It has a no-break space or another invisible character. Type plain spaces instead."
    ),
    r"[−–—]": "Use a plain hyphen (-) for a minus sign.",
    r"^[^=\[]*:": "Put = between a name and its value, not a colon.",
    r"^\s*[\w.-]+ +\w[^=]*=": "Join the words of a name with _, as in must_trump.",
    r"\b(?!true|false)(?i:true|false)\b": "Write true and false in small letters.",
    r"=\s*[+-]?\d+\s*,\s*\d[^}]*$": (
        "Write a fraction with a point, as in 12.5, and a list in brackets, as in [12, 5]."
    ),
    r"([=,]|=\s*\[)\s*(?!(true|false)\b)([^\W\d]|[♣♦♥♠])[^=]*$": (
        'Put a word in quotes, as in trump = "spades".'
    ),
}

RulesSource = str | os.PathLike[str] | GameRules


def rules(base: RulesSource = "ohio", /, **options: Any) -> Any:
    """Return a preset, a TOML file's rules or other rules, with any `options` changed.

    >>> rules("oh-hell", players=5, max_cards=3).hand_sizes
    (3, 2, 1, 2, 3)
    >>> rules("ohio", hook="always", scoring={"system": "wizard", "made": 25}).hook
    'always'
    """
    if isinstance(base, GameRules):
        return base.with_typed_options(options) if options else base
    if not isinstance(base, str | os.PathLike):
        raise InputError(f"Rules must be a preset's name or a TOML file, not {brief(base)}.")
    path = Path(base)
    if plain(base) not in _presets() and (
        path.suffix or len(path.parts) > 1 or os.path.isfile(path)  # noqa: PTH113
    ):
        return rules(_read_file(user_path(path)), **options)
    return rules(_preset(base), **options)


def game_rules(source: RulesSource, cards: int | None) -> GameRules:
    """Return the rules of a whole game, or with `cards` of one round of that size."""
    found: GameRules = rules(source)
    return found if cards is None else found.one_round(cards)


def rules_title(found: GameRules) -> str:
    """Name some rules, with whatever sets them apart from the preset whose name they bear."""
    if found.name not in _presets():
        return found.name
    title, usual, (cards, *others) = found.name, _preset(found.name), found.hand_sizes
    if not others and len(usual.hand_sizes) > 1:
        with suppress(InputError):  # not every game lets the hand size be chosen
            usual, title = game_rules(usual, cards), f"one {cards}-card round of {title}"
    before, changes = usual.as_options(), []
    for key, value in found.as_options().items():
        if value != before[key]:
            text = f"{key}={getattr(found, key)}"
            changes.append(text if len(text) <= 32 else f"its own {key}")
    return f"{title} with {', '.join(changes)}" if changes else title


def _presets() -> dict[str, CardGame]:
    return {name: game for game in games().values() for name in game.presets}


def _preset(name: object) -> Any:
    name = choose("preset", name, _presets())
    return _built_preset(_presets()[name], name)


@cache
def _built_preset(game: CardGame, name: str) -> Any:
    return game.usual_rules.with_options({"name": name} | game.presets[name])


def _read_file(path: Path) -> Any:
    text = read_text(path, MAX_FILE_BYTES)
    try:
        options = _parse_toml(text)
        house_rules = (key for game in games().values() for key in game.usual_rules.as_options())
        keys = ("format", "extends", *house_rules)
        named = {choose("key", key, keys): value for key, value in options.items()}
        if len(named) < len(options):
            raise InputError("A key is given twice, in different spellings.")
        if (version := named.pop("format", RULES_FORMAT)) not in (RULES_FORMAT, str(RULES_FORMAT)):
            raise InputError(f"This release reads format {RULES_FORMAT}, not {brief(version)}.")
        return _preset(named.pop("extends", "ohio")).with_typed_options({"name": path.stem} | named)
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path} is not valid TOML{_toml_cause(text, error)}") from None
    except RecursionError:
        raise InputError(f"{path}: Its lists or tables are nested too deeply.") from None
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _parse_toml(text: str) -> dict[str, Any]:
    if re.search(rf"(\.[^.=,\n]*+){{{MAX_DOTS + 1}}}", _STRING_OR_COMMENT.sub('""', text)):
        raise InputError(f"A name is nested too deeply: the limit is {MAX_DOTS} dots.")
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError:
        raise
    except ValueError:  # Python's own limit on the digits of a whole number
        raise InputError("A number has too many digits.") from None


def _toml_cause(text: str, error: Exception) -> str:
    """Quote the line that tomllib refused, and say what to write if it is a usual slip."""
    lines = text.rstrip("\r\n").split("\n")
    place = re.search(r"\(at line (\d+)", str(error))
    number = min(int(place[1]), len(lines)) if place else len(lines)
    line = lines[number - 1].strip(" \t\r")
    bare = _STRING_OR_COMMENT.sub('""', line[:200])
    for slip, advice in _TOML_SLIPS.items():
        if re.search(slip, bare):
            return f" at line {number}, {brief(line)}. {advice}"
    return f": {error}."
