"""Cards as people type and read them."""

import re
import unicodedata
from collections.abc import Iterable

from ohio_lab.base.errors import InputError, brief
from ohio_lab.base.text import plain
from ohio_lab.cards.sets import NO_CARD, rank_of, suit_cards, suit_of
from ohio_lab.compiler.bits import members

RANKS, SUITS, SYMBOLS = "23456789TJQKA", "CDHS", "♣♦♥♠"
SUIT_NAMES = ("clubs", "diamonds", "hearts", "spades")
MAX_TEXT = 2_000

CODES = {16 * s + r: rank + suit for s, suit in enumerate(SUITS) for r, rank in enumerate(RANKS)}
CARD_NUMBERS = {code: card for card, code in CODES.items()}

_RANK_NAMES = "two three four five six seven eight nine ten jack queen king ace"
_RANK_WORDS = {"10": 8, "deuce": 0} | {
    word: rank for words in (_RANK_NAMES.split(), RANKS.lower()) for rank, word in enumerate(words)
}
_SUIT_WORDS = {"❤": 2} | {
    word: suit
    for words in (SUIT_NAMES, [name[:-1] for name in SUIT_NAMES], SUITS.lower(), SYMBOLS, "♧♢♡♤")
    for suit, word in enumerate(words)
}
_VOID = "-"
_WORD = re.compile("|".join(sorted([*_RANK_WORDS, *_SUIT_WORDS], key=len, reverse=True)))
_SEPARATORS = re.compile(r"\b(?:of|and)\b|[\s,;:/|+&.'\"“”‘’()\[\]{}_-]+")
_PBN = re.compile(r"(?:[nesw]:)?" + r"\.".join([r" *((?:[2-9tjqka]|10)*|-) *"] * 4))
# Ranks and dots with no suit named, which can only be meant as PBN, perhaps inside its tag.
_LIKE_PBN = re.compile(r"""(?:\[deal\s*)?"?(?:[nesw]:)?([0-9tjqka.\s-]*)"?\]?""")

Cards = str | Iterable[str]


def code(card: int) -> str:
    """Return a card as files have it: `TH`."""
    return CODES[card]


def show(card: int) -> str:
    """Return a card as people read it: `10♥`."""
    return RANKS[rank_of(card)].replace("T", "10") + SYMBOLS[card >> 4]


def show_cards(cards: int) -> str:
    """Return a set of cards as people read it.

    >>> show_cards(card_set("TH 4S AS"))
    'A♠ 4♠ 10♥'
    """
    return " ".join(show(card) for card in reversed(members(cards)))


def _tidy(text: str) -> str:
    """Fold case and width, and drop the invisible marks that come with emoji and pasted text."""
    text = unicodedata.normalize("NFKC", text).lower()
    text = re.sub("[‐-―−]", _VOID, text)
    return "".join(c for c in text if unicodedata.category(c) not in ("Mn", "Cf")).strip()


def find_suit(text: str) -> int | None:
    """Return the number of the suit that `text` names, if it names one and no more."""
    return _SUIT_WORDS.get(_tidy(text))


def find_rank(text: str) -> int | None:
    """Return the number of the rank that `text` names, if it names one and no more."""
    return _RANK_WORDS.get(_tidy(text))


def check_in_deck(cards: Iterable[int], deck: int) -> None:
    """Refuse a card that has been stripped from the deck."""
    for card in cards:
        if not deck >> card & 1:
            lowest = show(members(deck)[0])[:-1]
            raise InputError(f"{show(card)} is not in this deck, which runs from {lowest} up.")


def parse_cards(text: Cards) -> list[int]:
    """Read cards in the order typed, refusing a card that is there twice."""
    if isinstance(text, str):
        cards = parse_text(text)
    elif isinstance(text, Iterable):
        cards = [card for item in text for card in parse_text(str(item))]
    else:
        raise InputError(f"Cards must be text such as 'AS 10H', not {brief(text)}.")
    if len(set(cards)) < len(cards):
        repeated = next(card for place, card in enumerate(cards) if card in cards[:place])
        raise InputError(f"{show(repeated)} is there twice.")
    return cards


def card(text: str) -> int:
    """Return the number of one card, typed in any usual way.

    >>> card("10♥") == card("th") == card("ten of hearts")
    True
    """
    found = parse_cards(text)
    if len(found) != 1:
        raise InputError(f"Expected one card, but {brief(text)} has {len(found)}.")
    return found[0]


def card_set(text: Cards) -> int:
    """Return a set of cards, typed in any usual way.

    >>> show_cards(card_set("♠AKQ ♥72") & card_set("AS, 2H, 3C"))
    'A♠ 2♥'
    """
    return sum(1 << card for card in parse_cards(text))


def parse_text(typed: str) -> list[int]:
    """Read cards in the order typed. A card may be there more than once."""
    if typed in CARD_NUMBERS:
        return [CARD_NUMBERS[typed]]
    if len(typed) > MAX_TEXT:
        raise InputError(f"The cards take more than the limit of {MAX_TEXT:,} characters.")
    text = _tidy(typed)
    if pbn := _PBN.fullmatch(text):
        text = " ".join(s + ranks for s, ranks in zip("♠♥♦♣", pbn.groups(), strict=True) if ranks)
    elif (dotted := _LIKE_PBN.fullmatch(text)) and dotted[1].count(".") > 1:
        _refuse_pbn(dotted[1], typed)
    # "♦-" and "♦ void" are empty suits, but "♦-K" is a card.
    text = re.sub(r"(^|(?<=[\s,;]))(\w+|\S):? ?(-+|void)(?=$|[\s,;])", _drop_empty_suit, text)
    groups = [_words(group, typed) for group in _SEPARATORS.split(text) if group]

    if all(_stands_alone(group) for group in groups):
        return [card for group in groups for card in _pair_up(group, typed)]
    return _pair_up([word for group in groups for word in group], typed)


def _refuse_pbn(text: str, typed: str) -> None:
    """Refuse several PBN hands, or one that does not have four suits."""
    hands = [word for word in text.split() if word.count(".") == 3]
    if len(hands) > 1:
        raise InputError(
            f"{brief(typed)} is a PBN deal of {len(hands)} hands. "
            f"Give one hand, such as {hands[0].upper()}"
        )
    if (suits := text.count(".") + 1) != 4:
        raise InputError(
            f"{brief(typed)} has {suits} suits. A hand with dots has four, in the order "
            "spades.hearts.diamonds.clubs, so it has three dots: AQ.K3..2 has no diamonds."
        )


def _drop_empty_suit(match: re.Match[str]) -> str:
    return "" if match[2] in _SUIT_WORDS else match[0]


def _words(group: str, typed: str) -> list[str]:
    words = _WORD.findall(group)
    if "".join(words) != group:
        raise InputError(
            f"Cannot read {brief(group)} in {brief(typed)} as a card. "
            "Ranks are 2 to 10, J, Q, K and A; suits are C, D, H and S."
        )
    return words


def _stands_alone(words: list[str]) -> bool:
    """Say whether a run of words has a suit at just one end, and so needs no neighbour."""
    return (words[0] in _SUIT_WORDS) != (words[-1] in _SUIT_WORDS)


def _pair_up(words: list[str], typed: str) -> list[int]:
    """Give each rank the suit before it, or the suit after it, as the first word shows."""
    suit_first = not words or words[0] in _SUIT_WORDS
    ordered = words if suit_first else words[::-1]
    cards, suit = [], None
    for word, following in zip(ordered, [*ordered[1:], "s"], strict=True):
        if word in _RANK_WORDS:
            if suit is None:
                raise InputError(f"The {word.upper()} in {brief(typed)} has no suit.")
            cards.append(16 * suit + _RANK_WORDS[word])
        elif following in _SUIT_WORDS:
            name = SUIT_NAMES[_SUIT_WORDS[word]]
            raise InputError(f"A card of {name} in {brief(typed)} has no rank.")
        else:
            suit = _SUIT_WORDS[word]
    return cards if suit_first else cards[::-1]


def means_no_trump(value: object) -> bool:
    """Say whether `value` is one of the ways of writing that there is no trump suit."""
    return plain(value) in ("none", "false", "null", "no-trump", "no-trumps", "notrump", "nt")


def read_trump(trump: object) -> tuple[int, int]:
    """Return the set of trumps and the turned card, from a card, a suit or no trump."""
    if means_no_trump(trump):
        return 0, NO_CARD
    if (suit := find_suit(str(trump))) is not None:
        return suit_cards(suit), NO_CARD
    try:
        (turned,) = parse_cards(str(trump))
    except ValueError:
        raise InputError(f"trump must be a card, a suit or none, not {brief(trump)}.") from None
    return suit_of(turned), turned


def trump_code(trumps: int, turned: int) -> str | None:
    """Return the turned card, or the suit's letter if no card is shown, or None at no trump."""
    if turned != NO_CARD:
        return code(turned)
    return SUITS[(int(trumps).bit_length() - 1) >> 4] if trumps else None
