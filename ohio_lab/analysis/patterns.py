"""Reading a pattern such as `trumps >= 3, aces = 0`. It is parsed, and never run as code."""

import operator
import re
import unicodedata
from collections.abc import Iterable
from typing import Any, NamedTuple

from ohio_lab.analysis.hand_features import (
    LENGTH_CODES,
    CardFeature,
    Feature,
    HandFeatures,
    is_shape,
)
from ohio_lab.base.errors import InputError, brief
from ohio_lab.base.text import plain
from ohio_lab.cards.notation import MAX_TEXT

MAX_CONDITIONS = 30
SIGNS = {
    "=": operator.eq, "!=": operator.ne,
    "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge,
}  # fmt: skip
OTHER_SIGNS = {"==": "=", "<>": "!=", "≠": "!=", "=<": "<=", "≤": "<=", "=>": ">=", "≥": ">="}
MIRRORED = str.maketrans("<>", "><")
EXAMPLE = "Write comparisons such as trumps >= 3, aces = 0."

_JOINS = re.compile(r"[,;&\n]|\band\b", re.IGNORECASE)
_SIGN = re.compile(r"([=!<>≠≤≥]+)")
_NUMBER = re.compile(r"[-+]?[0-9]{1,9}(\.[0-9]{1,9})?")
_HOLDS = re.compile(r"(holds?|holding|has)\b\s*(!=|==?)?", re.IGNORECASE)
_COUNT = re.compile(r"(no|not|[0-9]{1,9})\s+(.+)", re.IGNORECASE)


class Condition(NamedTuple):
    name: str
    feature: Feature
    sign: str
    value: float

    def passes(self, values: Any) -> Any:
        return SIGNS[self.sign](values, self.value)


def read_pattern(
    where: str | Iterable[str] | None, vocabulary: HandFeatures
) -> tuple[list[Condition], str]:
    """Return the conditions that a hand must all meet, and the pattern in one tidy line."""
    if isinstance(where, list | tuple) and all(isinstance(part, str) for part in where):
        where = ", ".join(where)
    if not isinstance(where, str | None):
        raise InputError(f"where must be text, not {brief(where)}. {EXAMPLE}")
    if len(where or "") > MAX_TEXT:
        raise InputError(f"where takes more than the limit of {MAX_TEXT:,} characters.")
    text = unicodedata.normalize("NFKC", where or "").replace("−", "-")
    text = "".join(c for c in text if unicodedata.category(c) != "Cf" and c not in "\"'“”‘’")
    if re.search(r"\bor\b|\|", text, re.IGNORECASE):
        raise InputError(
            "A hand must meet every comparison in where, so there is no 'or'. "
            "Give a range, as in 2 <= trumps <= 4, or group with by."
        )
    parts = [" ".join(words) for part in _JOINS.split(text) if (words := part.split())]
    conditions = [found for part in parts for found in _read_part(part.strip("() "), vocabulary)]
    if len(conditions) > MAX_CONDITIONS:
        raise InputError(f"where has more than the limit of {MAX_CONDITIONS} comparisons.")
    return conditions, ", ".join(parts)


def holding(cards: Any, vocabulary: HandFeatures, is_held: bool = True) -> Condition:
    """Return the condition that a hand has all of some cards, or none of them."""
    name, feature = vocabulary.find(cards)
    if name in vocabulary.features or not isinstance(feature, CardFeature):
        return Condition(name, feature, ">" if is_held else "=", 0)
    return Condition(name, feature, "=", feature.cards.bit_count() if is_held else 0)


def _read_part(part: str, vocabulary: HandFeatures) -> list[Condition]:
    if holds := _HOLDS.match(part):
        part = f"no {part[holds.end() :]}" if holds[2] == "!=" else part[holds.end() :].strip()
    terms = [term.strip() for term in _SIGN.split(part)]
    signs = [OTHER_SIGNS.get(sign, sign) for sign in terms[1::2]]
    if not all(terms) or len(signs) > 2 or not set(signs) <= set(SIGNS):
        raise InputError(f"Cannot read {brief(part)}. {EXAMPLE}")
    if not signs:
        return [_read_phrase(part, vocabulary)]
    pairs = zip(terms[::2], signs, terms[2::2], strict=False)
    return [_read_comparison(left, sign, right, vocabulary) for left, sign, right in pairs]


def _read_phrase(phrase: str, vocabulary: HandFeatures) -> Condition:
    """Read `3 trumps`, `no aces`, `trump_ace` or `AS KS`."""
    counted = _COUNT.fullmatch(phrase)
    if counted and not counted[1].isdigit():
        condition = holding(counted[2], vocabulary, is_held=False)
    elif counted and vocabulary.name_of(counted[2]):
        return _read_comparison(counted[2], "=", counted[1], vocabulary)
    elif vocabulary.name_of(re.sub(r"[-+\s]*[0-9].*", "", phrase)) and re.search("[0-9]", phrase):
        raise InputError(f"There is no sign, such as = or >=, in {brief(phrase)}.")
    else:
        condition = holding(phrase, vocabulary)
    if is_shape(condition.feature):
        raise InputError(f"Say which shape, as in {condition.name} = 4-3-3-3.")
    return condition


def _read_comparison(left: str, sign: str, right: str, vocabulary: HandFeatures) -> Condition:
    if re.fullmatch(r"[-+.0-9\s]+", left):
        left, sign, right = right, sign.translate(MIRRORED), left
    name, feature = vocabulary.find(left)
    if is_shape(feature):
        return Condition(name, feature, sign, _read_shape(name, sign, right))
    if _NUMBER.fullmatch(right):
        return Condition(name, feature, sign, float(right))
    if plain(right) not in vocabulary.value_words:
        raise InputError(f"{name} must be compared with a number, not {brief(right)}. {EXAMPLE}")
    return Condition(name, feature, sign, vocabulary.value_words[plain(right)])


def _read_shape(name: str, sign: str, text: str) -> int:
    lengths = list(text) if text.isdigit() else re.split(r"\s*[-–. ]\s*", text)
    possible = [str(length) for length in range(len(LENGTH_CODES))]
    if sign not in ("=", "!=") or len(lengths) not in (3, 4) or not set(lengths) <= set(possible):
        raise InputError(
            f"{name} takes = or != and the length of each suit, as in shape = 4-3-1-0, "
            f"not {brief(f'{sign} {text}')}."
        )
    return int(LENGTH_CODES[list(map(int, lengths))].sum())
