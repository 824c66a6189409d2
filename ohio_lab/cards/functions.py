"""The card functions that users call. They are the same compiled and in plain Python."""

import inspect
from collections.abc import Callable, Iterable
from functools import cache, partial
from typing import cast

from ohio_lab.base.errors import InputError
from ohio_lab.cards import notation, objects, sets
from ohio_lab.cards.objects import (
    Card,
    Cards,
    Rank,
    Suit,
    card_at,
    follow,
    operand_of_class,
    remembered,
)
from ohio_lab.compiler import bits
from ohio_lab.compiler.jit import Function, inline
from ohio_lab.compiler.number_rules import Operand, Rule, compile_by_rules
from ohio_lab.compiler.number_types import number


def taking(
    kind: type, for_number: Callable[..., object] | None = None
) -> Callable[[Function], Function]:
    """Give a function its one argument as a `Card` or as `Cards`, compiled or not.

    A plain number goes to `for_number`, if there is one: it may stand for cards or for bids.
    That must pick one member of the set.
    """

    def decorator(body: Function) -> Function:
        def rules(given: Operand) -> Rule:
            if given.kind is int and for_number:
                return Rule(for_number, (None,))
            if not issubclass(given.kind, Card | int | str) or (
                kind is Card and issubclass(given.kind, Cards | Rank)
            ):
                wanted = "one card, such as min(cards)" if kind is Card else "a set of cards"
                raise InputError(f"{body.__name__} takes {wanted}.")
            return Rule(body, (kind,))

        @cache
        def for_class(given: type) -> Callable[..., object]:
            rule = rules(operand_of_class(given))
            if given is kind is Card:
                return remembered(body)
            if given is Cards and for_number:
                return lambda cards: card_at(for_number(int(cards)))
            return rule.body if issubclass(given, kind) else partial(follow, rule)

        def function(*value: object, **named: object) -> object:
            (given,) = value or named.values()
            return for_class(type(given))(given)  # type: ignore[arg-type]

        for name in ("__module__", "__name__", "__qualname__", "__doc__"):
            setattr(function, name, getattr(body, name))
        function.__signature__ = inspect.signature(body)  # type: ignore[attr-defined]
        inline(body)
        compile_by_rules(function, rules)
        return cast(Function, function)

    return decorator


@inline
def _same(value: int) -> int:
    return value


def card(text: str) -> Card:
    """Return one card, typed in any usual way.

    >>> card("10♥") == card("th") == "ten of hearts"
    True
    """
    return Card(notation.card(text))


def card_set(text: str | Iterable[str | Card]) -> Cards:
    """Return a set of cards, typed in any usual way.

    >>> card_set("♠AKQ ♥72") & card_set("AS, 2H, 3C")
    A♠ 2♥
    """
    return Cards(notation.card_set(cast(str, text)))


def show_cards(cards: int) -> str:
    """Return a set of cards as people read it.

    >>> show_cards(card_set("TH 4S AS"))
    'A♠ 4♠ 10♥'
    """
    return notation.show_cards(int(Cards._converted(cards)))


def each(cards: int) -> tuple[int, ...]:
    """Give a set's cards or bids to a `for` loop, lowest first, as the set itself does.

    >>> each(card_set("AC 2S KH 2D"))
    (2♦, 2♠, K♥, A♣)
    """
    cards = cards if type(cards) is Cards else Cards._converted(cards)
    return tuple(iter(cards) if isinstance(cards, Cards) else map(int, Cards(cards)))


@taking(Cards)
def count(cards: int) -> int:
    """Return how many cards a set holds."""
    return bits.count(number(cards))


@taking(Cards, sets.lowest)
def lowest(cards: int) -> Card:
    """Return a set's card of lowest rank (♣ before ♦, ♥, ♠), or no card (-1) if it is empty."""
    return objects.lowest(cards)  # type: ignore[return-value]


@taking(Cards, sets.highest)
def highest(cards: int) -> Card:
    """Return a set's card of highest rank (♠ before ♥, ♦, ♣), or no card (-1) if it is empty."""
    return objects.highest(cards)  # type: ignore[return-value]


@taking(Card)
def rank_of(card: int) -> Rank:
    """Return a card's rank, from 0 for the two to 12 for the ace."""
    return Rank(sets.rank_of(number(card)))


@taking(Card)
def suit_of(card: int) -> Suit:
    """Return the set of all 13 cards in a card's suit."""
    return Suit(sets.suit_of(number(card)))


@taking(Card)
def above(card: int) -> Cards:
    """Return the set of higher cards in a card's suit."""
    return Cards(sets.above(number(card)))


@taking(Card)
def below(card: int) -> Cards:
    """Return the set of lower cards in a card's suit."""
    return Cards(sets.below(number(card)))


def suit_cards(suit: int | str) -> Cards:
    """Return the set of all 13 cards of a suit: its name, or 0 to 3 for ♣ ♦ ♥ ♠."""
    return Cards(suit) if isinstance(suit, str) else _numbered_suit(suit)


@inline
def _numbered_suit(suit: int) -> Cards:
    return Cards(sets.suit_cards(number(suit)))


def _reader(kind: type) -> Callable[[Operand], Rule | None]:
    return lambda text: Rule(_same, (kind,)) if text.kind is str else None


compile_by_rules(suit_cards, lambda suit: _reader(Cards)(suit) or Rule(_numbered_suit, (int,)))
compile_by_rules(card, _reader(Card))
compile_by_rules(card_set, _reader(Cards))
compile_by_rules(
    each, lambda cards: Rule(_each_number, (None,)) if cards.kind is int else Rule(_same, (Cards,))
)


@inline
def _each_number(cards: int) -> int:
    return objects.Numbers(cards)
