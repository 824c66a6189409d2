"""Rules by name, from a TOML file, or changed in Python."""

import math
import os
import re
import tomllib
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from ohio_lab.base.errors import InputError, brief
from ohio_lab.base.files import user_path
from ohio_lab.base.text import choose, plain, printable, read_text
from ohio_lab.core.game import CardGame, games
from ohio_lab.core.rules import GameRules, Options

RULES_FORMAT = 2
MAX_FILE_BYTES = 100_000
MAX_SETTING = 48  # characters of one house rule, in the name of some rules
MAX_DOTS = 20  # in one key: tomllib's time and memory grow with the square of their number

_STRING_OR_COMMENT = re.compile(r""""(?:\\.|[^"\\\n])*"?|'[^'\n]*'?|#.*""")
_WITH_SETTINGS = re.compile(r"([^()]+)\((.*=.*)\)\s*")  # as in ohio(players=5, hook=on)
_NEXT_SETTING = re.compile(r",(?=\s*[\w.-]+\s*=(?!=)(?![^{]*}))")

RulesSource = str | os.PathLike[str] | GameRules


def rules(base: RulesSource = "ohio", /, **options: object) -> Any:
    """Return a preset, a TOML file's rules or other rules, with any `options` changed.

    >>> rules("oh-hell", players=5, max_cards=3).hand_sizes
    (3, 2, 1, 2, 3)
    >>> rules("ohio", hook="always", scoring={"system": "wizard", "made": 25}).hook
    'always'
    >>> rules("ohio(players=2, scoring.made=10 + bid)").players
    2
    """
    if isinstance(base, GameRules):
        return base.with_typed_options(_nested(base, options)) if options else base
    if not isinstance(base, str | os.PathLike):
        raise InputError(f"Rules must be a preset's name or a TOML file, not {brief(base)}.")
    path = Path(base)
    if not os.path.isfile(path) and (typed := _WITH_SETTINGS.fullmatch(str(base))):  # noqa: PTH113
        settings = read_settings(_NEXT_SETTING.split(typed[2]))
        return rules(rules(typed[1].strip(), **settings), **options)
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
    return _with_changes(title, found, usual, MAX_SETTING)


def rules_titles(several: Sequence[GameRules]) -> list[str]:
    """Name each set of rules. One that shares an earlier name says how it differs."""
    titles = list(map(rules_title, several))
    return [
        _with_changes(title, found, several[titles.index(title)], math.inf)
        for title, found in zip(titles, several, strict=True)
    ]


def _with_changes(title: str, found: GameRules, usual: GameRules, longest: float) -> str:
    before, after, changes = usual.as_options(), found.as_options(), []
    for key in found.option_names:
        old, new = before.get(key), after.get(key)
        if old == new:
            continue
        settings = {key: getattr(found, key)}
        if isinstance(old, dict) and isinstance(new, dict) and "system" in old:
            parts = {part: value for part, value in new.items() if value != old.get(part)}
            is_brief = all(len(f"{part}={value}") <= longest for part, value in parts.items())
            settings = parts if is_brief and new.get("system") == old["system"] else settings
        changes += [_setting(name, value, longest) for name, value in settings.items()]
    return f"{title} with {', '.join(dict.fromkeys(changes))}" if changes else title


def _setting(key: str, value: object, longest: float) -> str:
    words = key.replace("_", " ")
    if value is None or value is False:
        return f"no {words}"
    value = " ".join(map(str, value)) if isinstance(value, tuple) else value
    text = f"{key}={value:g}" if isinstance(value, float) else f"{key}={value}"
    return text if len(text) <= longest and not callable(value) else f"its own {words}"


def _presets() -> dict[str, CardGame]:
    return {name: game for game in games().values() for name in game.presets}


def _preset(name: object) -> GameRules:
    name = choose("preset", name, _presets())
    return _built_preset(_presets()[name], name)


@cache
def _built_preset(game: CardGame, name: str) -> GameRules:
    return game.usual_rules.with_options({"name": name} | game.presets[name])


def _read_file(path: Path) -> GameRules:
    text = read_text(path, MAX_FILE_BYTES)
    try:
        options = _parse_toml(text)
        house_rules = (key for game in games().values() for key in game.usual_rules.option_names)
        keys = ("format", "extends", *house_rules)
        parts = {part for game in games().values() for part in _parts(game.usual_rules)}
        named = {
            plain(key) if plain(key) in parts else choose("key", key, keys): value
            for key, value in options.items()
        }
        if len(named) < len(options):
            raise InputError("A key is given twice, in different spellings.")
        if (version := named.pop("format", RULES_FORMAT)) not in (1, "1", 2, "2"):
            raise InputError(f"This release reads formats 1 and 2, not {brief(version)}.")
        base = _preset(named.pop("extends", "ohio"))
        if version in (1, "1") and "scoring" in named:
            # In that format, another scoring system keeps the preset's nil bonus.
            named = {"nil_bonus": base.as_options().get("nil_bonus")} | named
        return rules(base, **{"name": path.stem} | named)
    except InputError as error:
        raise InputError(printable(f"{path}: {error}")) from None


def _parse_toml(text: str) -> Options:
    if re.search(rf"(\.[^.=,\n]*+){{{MAX_DOTS + 1}}}", _STRING_OR_COMMENT.sub('""', text)):
        raise InputError(f"A name is nested too deeply: the limit is {MAX_DOTS} dots.")
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise InputError(
            f"It is not valid TOML: {error}. Lines look like players = 5, "
            'must_trump = true, trump = "spades" and schedule = [1, 2, 3].'
        ) from None
    except ValueError:  # Python's own limit on the digits of a whole number
        raise InputError("A number has too many digits.") from None
    except RecursionError:
        raise InputError("Its lists or tables are nested too deeply.") from None


def read_settings(settings: Iterable[str]) -> Options:
    """Read house rules typed as `players=5` or `scoring.made=10 + bid`. Quotes are optional."""
    options: Options = {}
    for setting in settings:
        key, _, text = (part.strip() for part in setting.partition("="))
        if not (key and text):
            raise InputError(f"Set a house rule as in players=5, not {brief(setting)}.")
        value: object = text
        if text[0] in "[{\"'":
            try:
                value = _parse_toml(f"value = {text}")["value"]
            except InputError:  # a shell has taken the quotes from a list of words
                value = text.strip("[]")
        if plain(key) in map(plain, options):
            raise InputError(f"The house rule {brief(key)} is given twice.")
        options[key] = value
    return options


def _parts(found: GameRules) -> dict[str, str]:
    """Return each `rule.part` by the part's name, under which it may also be set."""
    return {plain(name.partition(".")[2]): name for name in found.coefficients}


def _nested(base: GameRules, options: Options) -> Options:
    """Gather `rule.part` options into a table for the rule. A name beside them is its `system`."""
    own, parts = {plain(name): name for name in base.option_names}, _parts(base)
    others = {plain(key) for game in games().values() for key in game.usual_rules.option_names}
    nested: Options = {}
    tables: dict[str, Options] = {}
    for key, value in options.items():
        typed, _, part = parts.get(plain(key), key).partition(".")
        if plain(typed) in others - own.keys():
            raise InputError(
                f"{base.name} has no house rule {typed}. It has {', '.join(own.values())}."
            )
        rule = own.get(plain(typed), typed)
        place = tables.setdefault(rule, {}) if part else nested
        if (part or rule) in place:
            raise InputError(f"The house rule {part or rule} is given twice.")
        place[part or rule] = value
    for rule, table in tables.items():
        whole = nested.get(rule, {})
        nested[rule] = (whole if isinstance(whole, dict) else {"system": whole}) | table
    return nested
