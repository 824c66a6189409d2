"""The view as users' bots have it, with `Card` and `Cards` for numbers; and the moves they give.

Each game's is made from its own view, whose annotations say which numbers are cards.
"""

import inspect
from collections.abc import Callable
from dataclasses import fields
from functools import cache
from numbers import Real
from typing import TypeVar, cast

import numpy as np

from ohio_lab.base.errors import InputError, brief
from ohio_lab.cards.objects import Bids, Card, Cards, Rank, card_at, operand_of
from ohio_lab.compiler.jit import Kernel, inline
from ohio_lab.compiler.number_rules import Operand, Rule, compile_by_rules
from ohio_lab.compiler.number_types import is_marked, number
from ohio_lab.compiler.structs import compile_struct
from ohio_lab.compiler.user_code import struct_converter
from ohio_lab.core.game import games
from ohio_lab.core.view import CardSet, OneCard, SeatView

View = TypeVar("View", bound=SeatView)
_IN_NUMBERS = "numbers_"  # the slot in which, in plain Python, a user's view keeps the plain one


@inline
def _as_card(value: int) -> Card:
    return Card(number(value))


@inline
def _as_cards(value: int) -> Cards:
    return Bids(number(value)) if is_marked(value) else Cards(number(value))


def _retyped(member: object) -> object:
    """Return a property or a method of one argument, changed to give cards if it does."""
    original = member.fget if isinstance(member, property) else member
    returns = getattr(original, "__annotations__", {}).get("return")
    if not inspect.isfunction(original) or returns not in (OneCard, CardSet):
        return None
    convert, plain = _as_card if returns == OneCard else _as_cards, inline(original)
    if isinstance(member, property):
        return property(lambda self: convert(plain(self)), doc=member.__doc__)

    def method(self: SeatView, argument: int) -> int:
        return convert(plain(self, argument))

    method.__code__ = method.__code__.replace(co_varnames=original.__code__.co_varnames[:2])
    method.__doc__ = original.__doc__
    return method


def _for_python(read: Callable[[SeatView], int]) -> property:
    """Return what `_retyped` does for a property, but worked out on plain numbers, for speed."""

    def one_card(view: SeatView) -> Card:
        return card_at(int(read(getattr(view, _IN_NUMBERS, view))))

    def card_set(view: SeatView) -> Cards:
        value = read(getattr(view, _IN_NUMBERS, view))
        return value if type(value) is Bids else int.__new__(Cards, value)

    is_card = read.__annotations__["return"] == OneCard
    return property(one_card if is_card else card_set, doc=read.__doc__)


def _described(view: SeatView) -> str:
    return f"<view from position {view.position}, holding {view.hand}; legal: {view.legal}>"


@cache
def _sets_in(plain: type) -> list[str]:
    return [
        field.name
        for field in fields(plain)
        if field.name in ("hand", "legal") or field.type == CardSet
    ]


@cache
def typed_view(plain: type) -> type:
    """Return a view's subclass for users."""
    game = next(game for game in games().values() if game.view is plain)
    members = {name: new for name, old in inspect.getmembers(plain) if (new := _retyped(old))}
    extras = {"__repr__": _described, "__slots__": (_IN_NUMBERS,)}
    typed = type(plain.__name__, (plain,), members | extras)
    kinds = {"round_": game.round, "table_": game.table} | dict.fromkeys(_sets_in(plain), Cards)
    compile_struct(typed, **kinds)  # type: ignore[arg-type]
    for name, new in members.items():  # now that the compiler has them
        if isinstance(new, property):
            setattr(typed, name, _for_python(getattr(plain, name).fget))
    return typed


@inline
def _legal(view: SeatView) -> Cards:
    return Bids(view.legal) if view.bidding else Cards(view.legal)


@cache
def view_maker(plain: type) -> Callable[..., SeatView]:
    """Return a function that makes a user's view from the fields of a plain one."""
    typed, names, sets = typed_view(plain), [field.name for field in fields(plain)], _sets_in(plain)
    keep = getattr(typed, _IN_NUMBERS).__set__

    def make(*given: object) -> SeatView:
        view: SeatView = object.__new__(typed)  # their own way is slow, for being frozen
        bare: SeatView = object.__new__(plain)
        values, numbers = view.__dict__, bare.__dict__
        numbers.update(zip(names, given))  # noqa: B905 (a keyword would slow every move)
        values.update(numbers)
        keep(view, bare)
        for name in sets:
            values[name] = int.__new__(Cards, numbers[name])
        if bare.bidding:
            values["legal"] = numbers["legal"] = int.__new__(Bids, numbers["legal"])
        return view

    return make


def user_view(view: View) -> View:
    """Return a view as a user's bot has it."""
    plain: type = type(view)
    return cast(View, view_maker(plain)(*(getattr(view, field.name) for field in fields(plain))))


@cache
def compiled_user_view(plain: type) -> Kernel:
    """Return `user_view` for compiled code."""
    convert = struct_converter(typed_view(plain))
    return inline(lambda view: convert(view, (Cards(view.hand), _legal(view))))


NO_RETURN = "It ended without returning a move. Give every path a return."


@inline
def _as_it_is(move: int) -> int:
    return move


@inline
def _nothing(move: None) -> int:
    if move is None:
        raise InputError(NO_RETURN)
    return Card(0)


@cache
def _move_rule(given: Operand) -> Rule:
    if given.kind is type(None):
        return Rule(_nothing, (None,))
    if given.kind in (Card, int, str, np.bool_):
        return Rule(_as_it_is, (Card,))
    if given.kind is Rank:
        raise InputError("A move is a card or a bid, not a rank. Return the card itself.")
    if issubclass(given.kind, Cards | list | tuple | set):
        raise InputError("A move is one card or bid, not several. Pick one, as with min(cards).")
    if issubclass(given.kind, Real):
        raise InputError("A bid is a whole number. view.nearest_bid(x) makes one from a fraction.")
    raise InputError('A move is a card, such as "AS", or a bid, which is a whole number.')


def as_move(value: object) -> int:
    """Read what a bot returned."""
    if type(value) is Card:
        return value
    move = _move_rule(operand_of(value)).body(Card._converted(value))
    if abs(int(cast(int, move))) >= 2**63:
        raise InputError(f"{brief(move)} is neither a card nor a bid.")
    return cast(int, move)


compile_by_rules(as_move, _move_rule)


@inline
def checked_move(view: SeatView, returned: object) -> int:
    """Return the number of a bot's move, which must not be a card where a bid is wanted."""
    move = as_move(returned)
    if not is_marked(move):
        return number(move)
    if number(move) < 0:
        raise InputError(
            "It returned no card: the set was empty. Test for that first, as in: if view.winners."
        )
    if view.bidding:
        raise InputError(
            "It returned a card where a bid is wanted. Begin with: if view.bidding, "
            'or borrow a bidder: @ol.bot(bid="expert").'
        )
    return number(move)
