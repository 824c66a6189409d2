"""Cards and sets of cards as users' bots have them: the numbers of `cards.sets`, with manners.

Each operator looks up a `Rule` by the kinds of its operands. Compiled code looks up the same one,
so the two cannot differ.
"""

import operator
import sys
from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from numbers import Integral
from typing import Self, cast

from ohio_lab.base.errors import InputError, brief
from ohio_lab.base.written import is_among_text_keys, was_written
from ohio_lab.cards import notation, sets
from ohio_lab.cards.sets import DECK, NO_CARD, TWOS
from ohio_lab.compiler.bits import count, first_bit, last_bit
from ohio_lab.compiler.jit import inline
from ohio_lab.compiler.number_rules import Operand, Rule
from ohio_lab.compiler.number_types import (
    MarkedInt,
    compile_cast,
    compile_loop,
    compile_numbers,
    is_marked,
    is_plain,
    number,
)

Operator = Callable[..., int]
ORDERINGS = (operator.lt, operator.le, operator.gt, operator.ge)
COMPARISONS = (operator.eq, operator.ne, *ORDERINGS)
SET_OPERATORS = (operator.and_, operator.or_, operator.xor, operator.add, operator.sub)

NO_CARD_HERE = (
    "There is no card here: the set was empty, or no card has been played or turned. "
    "Test for that first, as in: if view.winners, or: if view.winning."
)
BIDS_ARE_NUMBERS = (
    "This is a number and not a card. view.legal holds bids until the bidding ends, so begin "
    'with: if view.bidding, or borrow a bidder: @ol.bot(bid="expert").'
)
EMPTY_SET = "The set is empty. Test for that first, as in: if view.winners."
NOT_IN_TEXT = 'List them in a tuple, as in: card.rank in ("A", "K").'
NOT_TEXT = "A card is not text. Write card.rank or card.suit."


def operand_of(value: object) -> Operand:
    return operand_of_class(cast(type, type(value)))


@cache
def operand_of_class(kind: type) -> Operand:
    known = (k for k in (Suit, Cards, Card, Rank, str, tuple, list) if issubclass(kind, k))
    return Operand(next(known, int if issubclass(kind, Integral) else kind))


def follow(rule: Rule, *values: object) -> object:
    """Apply a rule in plain Python."""
    return rule.body(*map(_as_kind, values, rule.kinds))


def _as_kind(value: object, kind: type | None) -> object:
    if kind is None or isinstance(value, kind):
        return value
    return cast(type[MarkedInt], kind)._converted(value)


def _method(op: Operator, is_reflected: bool = False) -> Operator:
    @cache
    def plan(own: type, kind: type) -> tuple[Rule | None, bool, frozenset[int]]:
        """Return the rule, whether it takes the values as they are, and the misleading numbers."""
        one, other = operand_of_class(own), operand_of_class(kind)
        rule = binary_rule(op, other, one) if is_reflected else binary_rule(op, one, other)
        numbers = range(18) if kind is int and op in COMPARISONS else ()
        is_direct = kind is int or _family(one) is _family(other)
        return rule, is_direct, frozenset(n for n in numbers if _misleads(op, one.kind, n))

    def method(self: int, other: int) -> int:
        rule, is_direct, misleading = plan(type(self), type(other))  # type: ignore[arg-type]
        if misleading and other in misleading and was_written(other, sys._getframe(1)):
            return cast(int, _misleading(op, operand_of(self).kind).body(self, other))
        if rule is None:
            return op(other, int(self)) if is_reflected else op(int(self), other)
        values = (other, self) if is_reflected else (self, other)
        return rule.body(*values) if is_direct else follow(rule, *values)  # type: ignore[return-value]

    return method


class _Compared(MarkedInt):
    __slots__ = ()
    __eq__, __ne__, __lt__, __le__, __gt__, __ge__ = map(_method, COMPARISONS)  # type: ignore

    def __new__(cls, value: int | str) -> Self:
        return int.__new__(cls, cls._converted(value) if type(value) is str else value)

    def __hash__(self) -> int:
        if is_among_text_keys(sys._getframe(1)):
            raise InputError(
                "A set or a dict of text cannot find a card, a rank or a suit. Use a tuple, as in "
                'card.rank in ("A", "K"), or keys such as ol.card("AS") and ol.card("AS").rank.'
            )
        return hash(int(self))

    def __str__(self) -> str:
        return repr(self)


class Rank(_Compared):
    """A card's rank, from 0 for the two to 12 for the ace. It also compares with "A" or "10"."""

    __slots__ = ()
    _is_marked = True

    @classmethod
    def _converted(cls, value: object) -> int:
        return _read_rank(value) if isinstance(value, str) else cast(int, value)

    def __repr__(self) -> str:
        return notation.show(int(self))[:-1] if int(self) < 13 else "no rank"


class Card(_Compared):
    """One card. It equals its name, and is ordered by rank and then ♣ ♦ ♥ ♠.

    >>> card = ol.card("QS")
    >>> card, card.rank, card.suit
    (Q♠, Q, spades)
    >>> card == "queen of spades", card.rank > "10", card.suit == "S", card < "AC"
    (True, True, True, True)
    """

    __slots__ = ()
    _is_marked = True
    __and__, __or__, __xor__, __add__, __sub__ = map(_method, SET_OPERATORS)  # before a set

    @classmethod
    def _converted(cls, value: object) -> int:
        return _read_card(value) if isinstance(value, str) else cast(int, value)

    @property
    def rank(self) -> Rank:
        return Rank(sets.rank_of(_real_card(self)))

    @property
    def suit(self) -> "Suit":
        """The set of all 13 cards of its suit."""
        return Suit(sets.suit_of(_real_card(self)))

    def __bool__(self) -> bool:
        return is_something(self)

    def __repr__(self) -> str:
        return notation.show(int(self)) if int(self) in notation.CODES else "no card"


class Cards(_Compared):
    """A set of cards. A loop takes them in order, lowest first.

    >>> hand = ol.card_set("AS 4S KH 2C")
    >>> len(hand), max(hand), "AS" in hand, list(hand & "spades"), hand - "AS KH"
    (4, A♠, True, [4♠, A♠], 4♠ 2♣)
    """

    __slots__ = ()
    __and__, __or__, __xor__, __add__, __sub__ = map(_method, SET_OPERATORS)
    __rand__, __ror__, __rxor__, __radd__, __rsub__ = (
        _method(op, is_reflected=True) for op in SET_OPERATORS
    )

    @classmethod
    def _converted(cls, value: object) -> int:
        if isinstance(value, str):
            return _read_cards(value)
        if isinstance(value, Card | Rank):
            return _set_of_card(value) if isinstance(value, Card) else _set_of_rank(value)
        return cast(int, value)

    def __invert__(self) -> "Cards":
        return cast(Cards, complement(self))

    def __len__(self) -> int:
        return count(self)

    def __iter__(self) -> Iterator[Card]:
        rest, is_bids = int(self) % 2**64, self._is_marked
        while rest:
            found = first_bit(rest) if is_bids else sets.lowest(rest)
            rest ^= 1 << found
            yield cast(Card, found) if is_bids else Card(found)

    def __getitem__(self, place: int) -> Card:
        if isinstance(place, slice):
            return list(self)[place]
        return cast(Card, follow(item_rule(Operand(Cards), operand_of(place)), self, place))

    def __contains__(self, item: object) -> bool:
        return bool(follow(contains_rule(Operand(Cards), operand_of(item)), self, item))

    def __repr__(self) -> str:
        if int(self) & ~DECK:
            return repr(int(self))
        names = {sets.suit_cards(suit): name for suit, name in enumerate(notation.SUIT_NAMES)}
        return names.get(int(self)) or notation.show_cards(int(self)) or "no cards"


class Suit(Cards):
    """All 13 cards of a suit. It equals "S", "spades" and, if they are trumps, `view.trumps`."""

    __slots__ = ()


class Bids(Cards):
    """What `view.legal` is while bidding. Its members are plain numbers."""

    __slots__ = ()
    _is_marked = True

    def __repr__(self) -> str:
        return f"bids {', '.join(map(str, self))}" if self else "no bids"


class _Misleading(MarkedInt):
    """A constant such as the 14 in `card.rank == 14`."""


class Numbers(MarkedInt):
    """In compiled code, what `each` makes of a plain number, which may be cards or bids."""


@lru_cache(maxsize=1024)
def _read_rank(text: str) -> Rank:
    if (rank := notation.find_rank(text)) is None:
        raise InputError(f'{brief(text)} is not a rank. Write "2" to "10", "J", "Q", "K" or "A".')
    return Rank(rank)


@lru_cache(maxsize=1024)
def _read_card(text: str) -> Card:
    for part, find in (("rank", notation.find_rank), ("suit", notation.find_suit)):
        if find(text) is not None:
            raise InputError(f"{text!r} is a {part}, not a card. Write card.{part} == {text!r}.")
    return Card(notation.card(text.removeprefix(">")))  # as a gift is written


@lru_cache(maxsize=1024)
def _read_cards(text: str) -> Cards:
    if (suit := notation.find_suit(text)) is not None:
        return Cards(sets.suit_cards(suit))
    if (rank := notation.find_rank(text)) is not None:
        return Cards(TWOS << rank)
    try:
        return Cards(0 if notation.means_no_trump(text) else notation.card_set(text))
    except InputError as error:
        raise InputError(
            f'{error} Write cards, a suit or a rank, as in "AS KH", "spades" or "A", '
            "or else view.trumps."
        ) from None


# What the rules do. Each is compiled for a compiled bot, and runs as it is for a plain one.


@inline
def _real_card(card: int) -> int:
    if not is_marked(card):
        raise InputError(BIDS_ARE_NUMBERS)
    if number(card) < 0:
        raise InputError(NO_CARD_HERE)
    return number(card)


@inline
def is_something(card: int) -> bool:
    return number(card) != (NO_CARD if is_marked(card) else 0)


def _set_of_card(card: int) -> int:
    if is_plain(card):
        return number(card)
    return Cards(0 if number(card) < 0 else 1 << number(card))


def _set_of_rank(rank: int) -> Cards:
    return Cards(TWOS << number(rank))


@inline
def complement(cards: int) -> int:
    if is_plain(cards):
        return ~number(cards)
    return Bids(~number(cards) & 2**32 - 1) if is_marked(cards) else Cards(~number(cards) & DECK)


@inline
def _member(cards: int, place: int) -> int:
    """A set that was made from plain numbers may be of bids, so it gives plain numbers."""
    return place if is_plain(cards) else Card(place)


@inline
def _are_cards_and_bids(one: int, other: int) -> bool:
    return is_marked(one) != is_marked(other) and not (is_plain(one) or is_plain(other))


@inline
def lowest(cards: int) -> int:
    if is_marked(cards) and number(cards):
        return first_bit(number(cards))
    return _member(cards, sets.lowest(number(cards)))


@inline
def highest(cards: int) -> int:
    if is_marked(cards) and number(cards):
        return last_bit(number(cards))
    return _member(cards, sets.highest(number(cards)))


@inline
def _item(cards: int, place: int) -> int:
    size, rest = count(number(cards)), number(cards)
    if not -size <= number(place) < size:
        if size:
            raise IndexError("The set has too few members. Test len(cards) first.")
        raise IndexError(EMPTY_SET)
    for _ in range(number(place) % size):
        rest ^= 1 << (first_bit(rest) if is_marked(cards) else sets.lowest(rest))
    return first_bit(rest) if is_marked(cards) else _member(cards, sets.lowest(rest))


@inline
def _has_one(cards: int, item: int) -> bool:
    if is_marked(cards) and is_marked(item):  # no card is among bids
        return False
    return 0 <= number(item) < 64 and number(cards) >> number(item) & 1 != 0


@inline
def _has_any(cards: int, wanted: int) -> bool:
    bits = number(wanted)
    one = first_bit(bits) & 63
    if bits & bits - 1 and bits != sets.suit_of(one) and bits != TWOS << one:
        raise InputError(
            "'in' asks about one card, suit or rank. For any of several write "
            'view.hand & "AS KS", and for all, view.hand & "AS KS" == "AS KS".'
        )
    return not is_marked(cards) and number(cards) & bits != 0


@inline
def _place_in_order(card: int) -> int:
    return -1 if card < 0 else sets.rank_of(card) << 2 | card >> 4


@cache
def _comparing(op: Operator, kind: type) -> Rule:
    by_rank, apart = kind is Card and op in ORDERINGS, op is operator.ne

    def numbers(one: int, other: int) -> int:
        if by_rank and is_marked(one) and is_marked(other):
            return op(_place_in_order(number(one)), _place_in_order(number(other)))
        return op(number(one), number(other))

    def sets_of_one_sort(one: int, other: int) -> int:
        if number(one) and _are_cards_and_bids(one, other):
            return apart
        return op(number(one), number(other))

    is_set = kind is Cards and op not in ORDERINGS
    return Rule(inline(sets_of_one_sort if is_set else numbers), (kind, kind))


@cache
def _combining(op: Operator) -> Rule:
    removes, shares = op is operator.sub, op is operator.and_
    join = {operator.add: operator.or_, operator.sub: operator.and_}.get(op, op)

    def combine(one: int, other: int) -> int:
        if shares and _are_cards_and_bids(one, other):
            return Cards(0)
        bits = join(number(one), ~number(other) if removes else number(other))
        if is_plain(one) and is_plain(other):
            return bits
        return Bids(bits) if is_marked(one) or is_marked(other) else Cards(bits)

    return Rule(inline(combine), (Cards, Cards))


@cache
def _misleading(op: Operator, kind: type) -> Rule:
    message, is_always = _NOT_NUMBERS[kind], issubclass(kind, Cards)

    def refuse(one: int, other: int) -> int:
        if is_marked(one) | is_always:
            raise InputError(message)
        return op(number(one), number(other))

    return Rule(inline(refuse), (None, _Misleading))


# The rules

SUIT_NUMBERS = 'A suit is not a number from 0 to 3. Compare it with "spades" or "S".'
_NOT_NUMBERS = {
    Rank: 'Ranks count from 0 for the two to 12 for the ace. Write card.rank == "A".',
    Card: 'The number of a card is not its rank. Write card.rank > "10".',
    Cards: "A set is not its size. Write len(cards).",
    Suit: SUIT_NUMBERS,
}
MISMATCH = {
    frozenset((Card, Cards)): "Write card in cards, or card.suit == view.trumps.",
    frozenset((Card, Rank)): "Write card.rank.",
    frozenset((Rank, Cards)): "Write card.rank == other.rank, or card.suit == view.trumps.",
}


def _family(operand: Operand) -> type:
    return Cards if issubclass(operand.kind, Cards) else operand.kind


def _misleads(op: Operator, kind: type, written: object) -> bool:
    """Say whether a player who writes this number must mean something else by it."""
    if kind is Rank:
        return written in (13, 14) and op is not operator.lt
    if kind is Card:
        return written == 14 or (op in ORDERINGS and written in range(2, 13))
    if kind is Suit:
        return written in range(4)
    return kind is Cards and op in ORDERINGS and written in range(2, 18)


@lru_cache(maxsize=4096)
def binary_rule(op: Operator, one: Operand, other: Operand) -> Rule | None:
    """Return what an operator does, or None where it treats its operands as plain numbers."""
    if other.kind is _Misleading or (op in COMPARISONS and _misleads(op, one.kind, other.written)):
        return _misleading(op, one.kind)
    kinds = {_family(one), _family(other)}
    if not (own := kinds & {Card, Rank, Cards}):
        return None
    if Cards in own and kinds & {list, tuple, set}:
        raise InputError('A set of cards is not a list. Write "AS KS", or for none: if not cards.')
    if not kinds <= {Card, Rank, Cards, int, str}:
        return None
    if op in SET_OPERATORS:
        is_arithmetic = Cards not in own or (int in kinds and op in (operator.add, operator.sub))
        return None if is_arithmetic else _combining(op)
    if len(own) > 1:
        names = " with ".join(f"a {operand.kind.__name__}" for operand in (one, other))
        raise InputError(f"This compares {names}. {MISMATCH[frozenset(own)]}")
    if int in kinds:
        return None
    if own == {Cards} and str in kinds and op in ORDERINGS:
        raise InputError("Suits and sets have no order. Compare card.rank, or len(cards).")
    return _comparing(op, *own)


def contains_rule(cards: Operand, item: Operand) -> Rule:
    if item.kind in (Card, int):
        return Rule(_has_one, (Cards, Card))
    if _family(item) in (Cards, Rank, str):
        return Rule(_has_any, (Cards, Cards))
    raise InputError("'in' asks about one card, suit or rank, as in: \"AS\" in view.hand.")


def item_rule(cards: Operand, place: Operand) -> Rule:
    if place.kind not in (int, Card):  # a bid has the type of a card
        raise InputError('Square brackets take a place from 0. For a suit: cards & "spades".')
    return Rule(_item, (Cards, None))


compile_numbers(Rank)
compile_numbers(Card)
compile_numbers(Cards, Bids)
compile_numbers(Suit)
compile_cast(Card, Cards, _set_of_card)
compile_cast(Rank, Cards, _set_of_rank)
compile_numbers(_Misleading)
compile_numbers(Numbers)
compile_loop(Cards, Card, lowest)
compile_loop(Numbers, int, lambda members: sets.lowest(number(members)))
