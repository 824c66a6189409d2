"""A position of Ohio as one player knows it, checked by replaying it under the rules."""

from functools import lru_cache

from ohio_lab.base.errors import InputError, whole_number
from ohio_lab.cards.notation import (
    check_in_deck,
    code,
    parse_cards,
    read_trump,
    show,
    show_cards,
    trump_code,
)
from ohio_lab.cards.sets import NO_CARD
from ohio_lab.compiler.bits import count, members
from ohio_lab.core.game import NOT_GIVEN, TypedPosition
from ohio_lab.core.round import Round, as_set, fits_a_deal, suit_name, unseen_round
from ohio_lab.core.rules import rounds_of
from ohio_lab.core.steps import Position
from ohio_lab.games.ohio.rules.dtypes import NO_TRUMP
from ohio_lab.games.ohio.rules.house_rules import Rules
from ohio_lab.games.ohio.rules.view import View


@lru_cache(maxsize=256)
def _rules_of(rules: Rules, cards: int, no_trump: bool, number: int | None) -> Rules:
    if number is None:
        return rules.one_round(cards, no_trump)
    round = rounds_of(rules)[number - 1]
    if round.cards != cards:
        raise InputError(f"Round {number} deals {round.cards} cards, but this deal has {cards}.")
    if no_trump != (round.trump_rule == NO_TRUMP):
        raise InputError(f"Round {number} has {'a trump suit' if no_trump else 'no trump'}.")
    return rules.round_alone(number - 1)


def _replay(round: Round, bids: list[int], played: list[int], held: list[int]) -> None:
    for bid in bids:
        if bid not in round.legal:
            raise InputError(f"The last bidder is hooked, and cannot bid {bid}.")
        round.apply(bid)
    for card in played:
        if round.shown_out >> card & 1:
            raise InputError(
                f"{show(card)} cannot be played by position {round.turn}, "
                f"who showed out of {suit_name(1 << card)}."
            )
        round.apply(card)
    if lacked := members(as_set(held) & round.shown_out):
        raise InputError(
            f"{show(lacked[0])} cannot be in the hand: "
            f"this player has shown out of {suit_name(1 << lacked[0])}."
        )
    round.suppose(as_set(held))
    if not fits_a_deal(round.position):
        raise InputError(
            "No deal fits these moves: too few cards are left in the suits that players can hold."
        )


def read_position(rules: Rules, typed: TypedPosition) -> Position:
    """Check a position. `hand` is what is still held, so the deal's size follows from the rest."""
    if typed.trump == NOT_GIVEN:
        raise InputError("Name the trump: the turned card, a suit, or none.")
    held, played, seen = map(parse_cards, (typed.hand, typed.moves, typed.seen))
    (trumps, turned), players, bids = read_trump(typed.trump), rules.players, typed.bids
    cards = max(len(held), 1) + len(played) // players
    _check_sight(rules, cards, len(bids) < players, held, seen)
    _check_cards(rules, held + [card for card in seen if card not in played], played, turned, cards)
    if len(bids) > players or (played and len(bids) < players):
        raise InputError(f"{players} players bid before any card is played, not {len(bids)}.")
    checked = [whole_number(f"With {cards} cards, a bid", bid, 0, cards) for bid in bids]
    round = unseen_round(_rules_of(rules, cards, trumps == 0, typed.round), trumps, turned)
    _replay(round, checked, played, held)
    deal = round.state
    others = [other for other in range(players) if other != deal.table.turn]
    faces = dict(zip(others, seen, strict=False))
    for other, card in faces.items():
        if deal.table.played_by[other] not in (0, 1 << card):
            shown = show_cards(int(deal.table.played_by[other]))
            raise InputError(
                f"{shown} cannot be played by position {other}, who holds {show(card)}."
            )
    deal.faces = sum(card + 1 << 6 * other for other, card in faces.items())
    return round.position


def _check_sight(rules: Rules, cards: int, is_bid: bool, held: list[int], seen: list[int]) -> None:
    """Refuse a position that shows more, or less, than its player can see."""
    rule, others = rules.one_card if cards == 1 else "open", rules.players - 1
    if is_bid and rule != "open" and held:
        raise InputError(f"In a {rule} round a bidder cannot see their own card: leave it out.")
    if not held and not (is_bid and rule != "open"):
        raise InputError("The hand has no cards.")
    if seen and rule != "forehead":
        raise InputError(
            'The others\' cards are seen only in a one-card round with one_card = "forehead".'
        )
    if rule == "forehead" and len(seen) != others and (is_bid or seen):
        raise InputError(f"seen must list the other {others} cards, from the first bidder's on.")


def _check_cards(rules: Rules, held: list[int], played: list[int], turned: int, cards: int) -> None:
    check_in_deck([card for card in (*held, *played, turned) if card != NO_CARD], rules.deck)
    if len(set(held)) < len(held):
        raise InputError(f"{show(held[0])} is both in the hand and on another's forehead.")
    if twice := set(held) & set(played):
        raise InputError(f"{show(min(twice))} is in the hand, and has also been played.")
    if turned in held or turned in played:
        place = "in a hand" if turned in held else "played"
        raise InputError(f"{show(turned)} is the turned card, so it cannot be {place}.")
    if cards * rules.players > count(rules.deck):
        raise InputError(f"The deck cannot give {cards} cards to each of {rules.players} players.")
    if cards * rules.players == count(rules.deck) and turned != NO_CARD:
        raise InputError(f"With {cards} cards each, no card is left to turn. Name a suit, or none.")


def position_of(view: View) -> dict[str, object]:
    """Return a view as a line of the engine protocol has it."""
    table, seen = view.table_, map(view.card_of, range(view.players))
    return {
        "cards": int(view.cards),
        "trump": trump_code(view.trumps, view.turned),
        "hand": [code(card) for card in members(view.hand)],
        "bids": [max(int(bid), 0) for bid in table.bids[: table.bids_made]],
        "moves": [code(card) for card in table.moves[: table.cards_played]],
    } | ({"seen": [code(card) for card in seen if card != NO_CARD]} if view.seen else {})
