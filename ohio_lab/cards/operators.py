"""Python's operators and functions on cards, for compiled code. Plain Python uses their methods."""

import builtins
import operator
from collections.abc import Callable, Iterable
from functools import cache, partial

from ohio_lab.base.errors import InputError
from ohio_lab.cards import objects
from ohio_lab.cards.objects import Card, Cards, Rank, binary_rule
from ohio_lab.compiler import bits
from ohio_lab.compiler.jit import Function, inline
from ohio_lab.compiler.number_rules import (
    Operand,
    Rule,
    compile_as_plain_numbers,
    compile_by_rules,
    jit_with_lists,
)
from ohio_lab.compiler.number_types import MarkedInt, number


@inline
def _size(cards: Cards) -> int:
    return bits.count(number(cards))


@inline
def _is_not_nought(value: int) -> bool:
    return number(value) != 0


@inline
def _is_nought(value: int) -> bool:
    return number(value) == 0


@inline
def _is_nothing(card: Card) -> bool:
    return not objects.is_something(card)


@inline
def _least(cards: Cards) -> int:
    if not number(cards):
        raise ValueError(objects.EMPTY_SET)
    return objects.lowest(cards)


@inline
def _greatest(cards: Cards) -> int:
    if not number(cards):
        raise ValueError(objects.EMPTY_SET)
    return objects.highest(cards)


@inline
def _least_of(best: int, *others: int) -> int:
    for other in others:
        best = other if other < best else best
    return best


@inline
def _greatest_of(best: int, *others: int) -> int:
    for other in others:
        best = other if other > best else best
    return best


@jit_with_lists
def _is_listed(items: Iterable[int], wanted: int) -> bool:
    for item in items:  # noqa: SIM110 (numba cannot compile a generator)
        if wanted == item:
            return True
    return False


@jit_with_lists
def _any(items: list[bool]) -> bool:
    return sum([1 for item in items if item]) > 0


@jit_with_lists
def _all(items: list[bool]) -> bool:
    return sum([1 for item in items if not item]) == 0


@jit_with_lists
def _part_of(cards: Cards, places: slice) -> list[Card]:
    return list(cards)[places]


@jit_with_lists
def _in_order(cards: Cards) -> list[Card]:
    return list(cards)


@jit_with_lists
def _backwards(cards: Cards) -> list[Card]:
    return list(cards)[::-1]


def _for_kinds(bodies: dict[type, Callable[..., object]], *given: Operand) -> Rule | None:
    found = (body for kind, body in bodies.items() if issubclass(given[0].kind, kind))
    return next((Rule(body, (None,)) for body in found), None) if len(given) == 1 else None


def _extreme_rule(of_set: Function, of_several: Function, *given: Operand) -> Rule | None:
    kinds = {operand.kind for operand in given}
    if len(given) == 1 and issubclass(given[0].kind, int):
        if not issubclass(given[0].kind, Cards):
            raise InputError("min and max need a set or a list, and this is one value.")
        return Rule(of_set, (None,))
    if len(own := kinds - {int, str}) == 1 and own <= {Card, Rank}:
        return Rule(of_several, (*own,) * len(given))
    return None


def _contains_rule(items: Operand, wanted: Operand) -> Rule | None:
    if issubclass(items.kind, Cards):
        return objects.contains_rule(items, wanted)
    if not issubclass(wanted.kind, MarkedInt):
        return None
    if items.kind is str:
        raise InputError(objects.NOT_IN_TEXT)
    objects.check_listed(wanted.kind, items.written)
    return Rule(_is_listed, (wanted.kind if items.kind is tuple else None, None))


def _item_rule(items: Operand, place: Operand) -> Rule | None:
    if items.kind in (Card, Rank):
        raise InputError(objects.NOT_TEXT)
    if not issubclass(items.kind, Cards):
        return None
    return Rule(_part_of, (None, None)) if place.kind is slice else objects.item_rule(items, place)


def _text_rule(*given: Operand) -> None:
    if given and issubclass(given[0].kind, MarkedInt):
        raise InputError('A compiled bot makes no text. Write card == "AS", or print(card).')


@cache
def compile_operators() -> None:
    """Teach numba these. It waits for a user's first bot, so ours compile no slower for it."""
    for op in (*objects.COMPARISONS, *objects.SET_OPERATORS):
        compile_by_rules(op, partial(binary_rule, op))
    for op in objects.SET_OPERATORS:
        compile_by_rules(getattr(operator, f"i{op.__name__.strip('_')}"), partial(binary_rule, op))
    truth: dict[type, Callable[..., object]] = {
        Card: objects.is_something,
        MarkedInt: _is_not_nought,
    }
    by_kind: dict[Callable[..., object], dict[type, Callable[..., object]]] = {
        bool: truth,
        operator.truth: truth,
        operator.not_: {Card: _is_nothing, MarkedInt: _is_nought},
        operator.invert: {Cards: objects.complement},
        hash: {MarkedInt: number},
        len: {Cards: _size},
        sorted: {Cards: _in_order},
        reversed: {Cards: _backwards},
        any: {list: _any},
        all: {list: _all},
    }
    for function, bodies in by_kind.items():
        compile_by_rules(function, partial(_for_kinds, bodies))
    compile_by_rules(builtins.min, partial(_extreme_rule, _least, _least_of))
    compile_by_rules(builtins.max, partial(_extreme_rule, _greatest, _greatest_of))
    compile_by_rules(operator.contains, _contains_rule)
    compile_by_rules(operator.getitem, _item_rule)
    compile_by_rules(str, _text_rule)
    compile_as_plain_numbers()
