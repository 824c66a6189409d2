"""Reading a pattern such as `trumps >= 3, aces + kings = 0`. It is never run as code."""

import operator
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ohio_lab.analysis.hand_features import (
    LENGTH_CODES,
    CardFeature,
    Feature,
    FeatureSum,
    HandFeatures,
    PlayFeature,
    is_shape,
    length_code,
    written,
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
SIGN_WORDS = {
    "=": "exactly", "!=": "not",
    "<": "under", "<=": "at most", ">": "over", ">=": "at least",
}  # fmt: skip
IS_HELD = {"yes": True, "true": True, "no": False, "false": False, "none": False}

_JOINS = re.compile(r"[,;&\n]|\band\b", re.IGNORECASE)
_SIGN = re.compile(r"([=!<>≠≤≥]+)")
_NUMBER = re.compile(r"[0-9]{1,9}(\.[0-9]{1,9})?")
_HOLDS = re.compile(r"(holds?|holding|has)\b\s*(!=|==?)?", re.IGNORECASE)
_COUNT = re.compile(r"(no|not|[0-9]{1,9}\+?)\s+(.+)", re.IGNORECASE)
_TERM = re.compile(r"(?:([0-9]{1,2}) ?[*×] ?)?(.+?)(?: ?[*×] ?([0-9]{1,2}))?")
_BRACKETS_THAT_MATTER = re.compile(r"([-*×0-9]|\bnot?) ?\(|\) ?[*×]", re.IGNORECASE)


class Condition(NamedTuple):
    name: str
    feature: Feature
    sign: str
    value: float

    def passes(self, values: np.ndarray) -> np.ndarray:
        return np.asarray(SIGNS[self.sign](values, self.value))

    def __str__(self) -> str:
        """Put the condition in words, so that its writer can see how it was read."""
        feature, amount = self.feature, f"{SIGN_WORDS[self.sign]} {self.value:g}"
        if is_shape(feature):
            shape = written(feature, np.array([int(self.value)]))[0]
            amount = f"not {shape}" if self.sign == "!=" else shape
        elif isinstance(feature, CardFeature) and (self.sign, self.value) == ("=", 0):
            amount = "none"
        elif isinstance(feature, CardFeature) and (self.sign, self.value) == (">", 0):
            amount = "at least 1"
        return f"{_lower(feature.label)}: {amount}"


def _lower(label: str) -> str:
    return label[0].lower() + label[1:] if label[:2].isalpha() else label  # A♠ stays as it is


def read_pattern(where: str | Iterable[str] | None, features: HandFeatures) -> list[Condition]:
    """Return the conditions that a hand must all meet, or refuse any word not understood."""
    if isinstance(where, list | tuple) and all(isinstance(part, str) for part in where):
        where = ", ".join(where)
    if not isinstance(where, str | None):
        raise InputError(f"where must be text, not {brief(where)}. {EXAMPLE}")
    if len(where or "") > MAX_TEXT:
        raise InputError(f"where takes more than the limit of {MAX_TEXT:,} characters.")
    text = unicodedata.normalize("NFKC", where or "").replace("−", "-").replace("–", "-")
    text = "".join(c for c in text if unicodedata.category(c) != "Cf" and c not in "\"'“”‘’")
    if re.search(r"\bor\b|\|", text, re.IGNORECASE):
        raise InputError(
            "A hand must meet every comparison in where, so there is no 'or'. Give a sum, as in "
            "aces + kings >= 1, or a range, as in 2 <= trumps <= 4, or group with by."
        )
    if _BRACKETS_THAT_MATTER.search(" ".join(text.split())):
        raise InputError("Write where without brackets, as in 2 * aces + 2 * kings >= 4.")
    parts = [part.split() for part in _JOINS.split(re.sub("[()]", " ", text))]
    conditions = [each for part in parts if part for each in _read_part(" ".join(part), features)]
    if len(conditions) > MAX_CONDITIONS:
        raise InputError(f"where has more than the limit of {MAX_CONDITIONS} comparisons.")
    return conditions


def holding(word: str, features: HandFeatures, is_held: bool = True) -> Condition:
    """Return the condition that a hand has all of some cards, or none of them."""
    name, feature = features.find(word)
    if is_shape(feature):
        raise InputError(f"Say which shape, as in {name} = 4-3-3-3.")
    if name in features.features or not isinstance(feature, CardFeature):
        return Condition(name, feature, ">" if is_held else "=", 0)
    return Condition(name, feature, "=", feature.cards.bit_count() if is_held else 0)


def _read_part(part: str, features: HandFeatures) -> list[Condition]:
    if holds := _HOLDS.match(part):
        part = f"no {part[holds.end() :]}" if holds[2] == "!=" else part[holds.end() :].strip()
    sides = [side.strip() for side in _SIGN.split(part)]
    signs = [OTHER_SIGNS.get(sign, sign) for sign in sides[1::2]]
    if not all(sides) or len(signs) > 2 or not set(signs) <= set(SIGNS):
        raise InputError(f"Cannot read {brief(part)}. {EXAMPLE}")
    if not signs:
        return [_read_phrase(part, features)]
    pairs = zip(sides[::2], signs, sides[2::2], strict=False)
    return [_read_comparison(left, sign, right, features) for left, sign, right in pairs]


def _read_phrase(phrase: str, features: HandFeatures) -> Condition:
    """Read `3 trumps`, `3+ trumps`, `no aces`, `trump_ace` or `AS KS`."""
    counted = _COUNT.fullmatch(phrase)
    if counted and counted[1].isalpha():
        return holding(counted[2], features, is_held=False)
    if counted and features.name_of(counted[2]):
        sign = ">=" if "+" in counted[1] else "="
        return _read_comparison(counted[2], sign, counted[1].rstrip("+"), features)
    if features.name_of(re.sub(r"[-+0-9].*", "", phrase)) and not features.name_of(phrase):
        raise InputError(f"There is no sign, such as = or >=, in {brief(phrase)}.")
    return holding(phrase, features)


def _read_comparison(left: str, sign: str, right: str, features: HandFeatures) -> Condition:
    if re.fullmatch(r"[-+.0-9\s]+", left):
        left, sign, right = right, sign.translate(MIRRORED), left
    if plain(right) in IS_HELD and sign in ("=", "!="):
        return holding(left, features, IS_HELD[plain(right)] == (sign == "="))
    if name := features.name_of(left):
        feature = features.features[name]
        if is_shape(feature):
            return Condition(name, feature, sign, _read_shape(name, sign, right))
        if isinstance(feature, PlayFeature):
            right = str(dict(feature.words).get(plain(right), right))
    (terms, number), (others, value) = _read_side(left, features), _read_side(right, features)
    terms.subtract(others)
    return Condition(*_added_up(terms, features), sign, value - number)


def _read_side(text: str, features: HandFeatures) -> tuple[Counter[str], float]:
    """Read a sum, as how many times it takes each feature, and its plain number."""
    text = re.sub(r"\w+(-\w+)+", lambda word: features.name_of(word[0]) or word[0], text)
    pieces = re.split(r" ?([-+]) ?", text if text[0] in "+-" else f"+{text}")
    terms, numbers = Counter[str](), []
    for sign, piece in zip(pieces[1::2], pieces[2::2], strict=True):
        if _NUMBER.fullmatch(piece):
            numbers.append(float(sign + piece))
        elif term := _TERM.fullmatch(piece):
            terms[features.find(term[2])[0]] += int(sign + (term[1] or "1")) * int(term[3] or 1)
        else:
            raise InputError(f"Cannot read {brief(text)}. {EXAMPLE}")
    if len(numbers) > 1:
        raise InputError(f"Write one number, or a range as in 2 <= trumps <= 4, not {brief(text)}.")
    return terms, sum(numbers)


def _added_up(terms: Counter[str], features: HandFeatures) -> tuple[str, Feature]:
    """Return the feature that is a sum of others, and its name."""
    found = [(times, *features.find(word)) for word, times in terms.items() if times]
    if not found:
        raise InputError(f"A comparison needs something of the hand to compare. {EXAMPLE}")
    for times, name, feature in found:
        if len(found) == times == 1 and not is_shape(feature):
            return name, feature
        if isinstance(feature, CardFeature) and feature.of_suit is length_code:
            raise InputError(f"{name} can only be compared by itself, and not as part of a sum.")
    label = " ".join(
        f"{'plus' if times > 0 else 'minus'} {f'{abs(times)} × ' if abs(times) > 1 else ''}"
        + _lower(feature.label)
        for times, _, feature in found
    ).removeprefix("plus ")
    return label, FeatureSum(label, tuple((times, feature) for times, _, feature in found))


def _read_shape(name: str, sign: str, text: str) -> int:
    lengths = list(text) if text.isdigit() else re.split(r"\s*[-. ]\s*", text)
    possible = [str(length) for length in range(len(LENGTH_CODES))]
    if sign not in ("=", "!=") or len(lengths) not in (3, 4) or not set(lengths) <= set(possible):
        raise InputError(
            f"{name} takes = or != and the length of each suit, as in shape = 4-3-1-0, "
            f"not {brief(f'{sign} {text}')}."
        )
    return int(LENGTH_CODES[list(map(int, lengths))].sum())
