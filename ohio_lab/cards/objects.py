"""Cards and sets of cards as users' bots have them: the numbers of `cards.sets`, with manners.

Each operator looks up a `Rule` by the kinds of its operands. Compiled code looks up the same one,
so the two cannot differ. Plain Python has shortcuts to the commonest, tested against the rules.
"""

import operator
import sys
from collections.abc import Callable, Iterator
from functools import cache, lru_cache, partial
from numbers import Integral
from typing import Self, cast

from ohio_lab.base.errors import InputError, brief
from ohio_lab.base.written import is_among_text_keys
from ohio_lab.cards import notation, sets
from ohio_lab.cards.constants import is_constant
from ohio_lab.cards.sets import DECK, NO_CARD, ONE_SUIT, TWOS
from ohio_lab.compiler.bits import count, first_bit, last_bit, members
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
MIRRORED = dict(zip(COMPARISONS, (*COMPARISONS[:2], *ORDERINGS[2:], *ORDERINGS[:2]), strict=True))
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
    plans: dict[tuple[type, type], Operator] = {}

    def method(self: int, other: int) -> int:
        kinds = type(self), type(other)
        if kinds not in plans:
            given = op, *kinds, is_reflected
            plans[kinds] = _shortcut(*given) or _by_rule(*given)
        return plans[kinds](self, other)

    return method


def _by_rule(op: Operator, own: type, kind: type, is_reflected: bool) -> Operator:
    """Return what an operator of the class `own` does with a value of another."""
    operands = operand_of_class(own), operand_of_class(kind)
    rule = binary_rule(op, *(operands[::-1] if is_reflected else operands))

    def apply(self: int, other: int) -> int:
        if rule is None:
            return op(other, int(self)) if is_reflected else op(int(self), other)
        return cast(int, follow(rule, *((other, self) if is_reflected else (self, other))))

    return apply


def _shortcut(op: Operator, own: type, kind: type, is_reflected: bool) -> Operator | None:
    """Return a quicker way than `_by_rule`, if there is one."""
    on_numbers: Operator = getattr(int, f"__{op.__name__.strip('_')}__")
    are_sets = {own, kind} <= {Cards, Suit}
    if op not in COMPARISONS:
        if own not in (Cards, Suit) or (is_reflected and op is operator.sub):
            return None
        if kind is str:
            return lambda one, text: op(one, _read_cards(text))
        if op not in (operator.add, operator.sub) and (are_sets or kind is int):
            return lambda one, other: int.__new__(Cards, on_numbers(one, other))
        if op is operator.sub and are_sets:
            return lambda one, other: int.__new__(Cards, int(one) & ~int(other))
        return None
    if kind is int:
        return _with_number(op, operand_of_class(own).kind, on_numbers)
    if kind is str and own is not Bids:
        return lambda one, text: op(one, _read_beside(op, own, text))
    if own is kind is Card and op in ORDERINGS:
        return lambda one, other: op(_place(int(one)), _place(int(other)))
    return on_numbers if own is kind or are_sets else None


def _with_number(op: Operator, own: type, on_numbers: Operator) -> Operator:
    misleads = lru_cache(maxsize=256)(partial(is_misleading, op, own))

    def compare(one: int, other: int) -> int:
        if misleads(other) and is_constant(other, sys._getframe(2)):
            return cast(int, _misleading(op, own).body(one, other))
        return on_numbers(one, other)

    return compare


@lru_cache(maxsize=1024)
def _read_beside(op: Operator, own: type, text: str) -> object:
    rule = cast(Rule, binary_rule(op, operand_of_class(own), Operand(str, text)))
    return _as_kind(text, rule.kinds[1])


def remembered(function: Callable[[int], object]) -> Callable[[int], object]:
    """Return a function of a `Card` that works out each card's result only once."""
    of_number = lru_cache(maxsize=128)(lambda place: function(Card(place)))
    return lambda card: of_number(int(card))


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
        if self._is_marked:
            return cast(Cards, complement(self))
        return int.__new__(Cards, ~int(self) & DECK)

    def __len__(self) -> int:
        return self.bit_count()

    def __iter__(self) -> Iterator[Card]:
        rest = int(self) % 2**64
        if self._is_marked:
            return cast(Iterator[Card], iter(members(rest)))
        if rest & ~DECK:
            return _one_by_one(rest)
        places = _SPREAD[rest & ONE_SUIT] | _SPREAD[rest >> 16 & ONE_SUIT] << 1
        places |= _SPREAD[rest >> 32 & ONE_SUIT] << 2 | _SPREAD[rest >> 48] << 3
        found = []
        while places:
            found.append(_IN_ORDER[(places & -places).bit_length() - 1])
            places &= places - 1
        return iter(found)

    def __getitem__(self, place: int) -> Card:
        if isinstance(place, slice):
            return list(self)[place]
        return cast(Card, follow(item_rule(Operand(Cards), operand_of(place)), self, place))

    def __contains__(self, item: object) -> bool:
        if type(item) is Card:
            return _has_one(self, item)
        return bool(follow(_contains_rule(cast(type, type(item))), self, item))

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


card_at = lru_cache(maxsize=128)(Card)
_IN_ORDER = [card_at(16 * suit + rank) for rank in range(13) for suit in range(4)]
_SPREAD = [0]  # for each holding in a suit, its bits set four apart, which is as cards are ordered
for _rank in range(13):
    _SPREAD += [bits | 1 << 4 * _rank for bits in _SPREAD]


def _one_by_one(rest: int) -> Iterator[Card]:
    while rest:
        yield (found := card_at(sets.lowest(rest)))
        rest ^= 1 << found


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


_place = lru_cache(maxsize=128)(_place_in_order)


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
def _misleading(op: Operator, kind: type, is_reflected: bool = False) -> Rule:
    message, is_always = _NOT_NUMBERS[kind], issubclass(kind, Cards)

    def refuse(one: int, other: int) -> int:
        if is_marked(one) | is_always:
            raise InputError(message)
        return op(number(one), number(other))

    def refuse_reflected(other: int, one: int) -> int:
        return refuse(one, other)

    inline(refuse)
    if is_reflected:
        return Rule(inline(refuse_reflected), (_Misleading, None))
    return Rule(refuse, (None, _Misleading))


# The rules

SUIT_NUMBERS = 'A suit is not a number from 0 to 3. Compare it with "spades" or "S".'
_NOT_NUMBERS: dict[type, str] = {
    Rank: 'Ranks count from 0 for the two to 12 for the ace. Write card.rank == "A".',
    Card: 'The number of a card is not its rank. Write card.rank > "10".',
    Cards: "A set is not its size. Write len(cards).",
    Suit: SUIT_NUMBERS,
}
MISMATCH: dict[frozenset[type], str] = {
    frozenset((Card, Cards)): "Write card in cards, or card.suit == view.trumps.",
    frozenset((Card, Rank)): "Write card.rank.",
    frozenset((Rank, Cards)): "Write card.rank == other.rank, or card.suit == view.trumps.",
}


def _family(operand: Operand) -> type:
    return Cards if issubclass(operand.kind, Cards) else operand.kind


def is_misleading(op: Operator, kind: type, written: object) -> bool:
    """Say whether a player who writes this number must mean something else by it."""
    if op not in COMPARISONS or not isinstance(written, int):
        return False
    if kind is Rank:
        if op in (operator.lt, operator.le):  # as in a search for the lowest, which starts from 99
            return op is operator.le and written in (13, 14)
        return written > 12 or (written < 0 and op not in ORDERINGS)
    if kind is Card:
        return written == 14 or (op in ORDERINGS and written in range(2, 13))
    if kind is Suit:
        return written in range(5)
    return kind is Cards and op in ORDERINGS and written in range(2, 18)


@lru_cache(maxsize=4096)
def binary_rule(op: Operator, one: Operand, other: Operand) -> Rule | None:
    """Return what an operator does, or None where it treats its operands as plain numbers."""
    if other.kind is _Misleading or is_misleading(op, one.kind, other.written):
        return _misleading(op, one.kind)
    if one.kind is _Misleading or is_misleading(MIRRORED.get(op, op), other.kind, one.written):
        return _misleading(MIRRORED[op], other.kind, True)
    for suit, text in ((one, other.written), (other, one.written)):
        if suit.kind is Suit and op in COMPARISONS and isinstance(text, str):
            _check_suit(text)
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


def _check_suit(text: str) -> None:
    if _read_cards(text) and notation.find_suit(text) is None:
        raise InputError(f'{brief(text)} is not a suit. Write "spades" or "S", or else card.rank.')


def check_listed(kind: type, listed: object) -> None:
    """Refuse constants such as those of `card.rank in (13, 14)`."""
    if kind in (Rank, Suit) and isinstance(listed, tuple):
        for item in listed:  # a variable that starts at -1 looks like a constant at first
            if is_misleading(operator.eq, kind, item) and item >= 0:
                raise InputError(_NOT_NUMBERS[kind])
            if kind is Suit and isinstance(item, str):
                _check_suit(item)


@cache
def _contains_rule(kind: type) -> Rule:
    return contains_rule(Operand(Cards), operand_of_class(kind))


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
for _name in ("rank", "suit"):  # now that the compiler has them as they were written
    _written = getattr(Card, _name)
    setattr(Card, _name, property(remembered(_written.fget), doc=_written.__doc__))
compile_numbers(Cards, Bids)
compile_numbers(Suit)
compile_cast(Card, Cards, _set_of_card)
compile_cast(Rank, Cards, _set_of_rank)
compile_numbers(_Misleading)
compile_numbers(Numbers)
compile_loop(Cards, Card, lowest)
compile_loop(Numbers, int, lambda members: sets.lowest(number(members)))
