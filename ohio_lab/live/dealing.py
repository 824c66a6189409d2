"""Dealing a round from a seed, with any cards that the user has placed."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from ohio_lab.base.errors import InputError
from ohio_lab.cards.notation import SUIT_NAMES, show
from ohio_lab.cards.sets import DECK, DECK_SIZE, NO_CARD, suit_of
from ohio_lab.cards.streams import CARDS_STREAM, deal_stream
from ohio_lab.compiler.bits import first_bit, members
from ohio_lab.compiler.jit import records
from ohio_lab.games.ohio.game import OHIO
from ohio_lab.games.ohio.positions import read_trump
from ohio_lab.games.ohio.round import OhioRound
from ohio_lab.games.ohio.rules import Rules, single_round
from ohio_lab.games.peskac.minuses_round import MinusesRound
from ohio_lab.games.peskac.rules import PeskacRules
from ohio_lab.games.peskac.sevens_round import SevensRound
from ohio_lab.live.rounds import Deal, Round
from ohio_lab.model.deals import PLACEMENT, deal_round
from ohio_lab.model.game import game_of
from ohio_lab.model.rules import GameRules, round_alone, rounds_of, with_options

KINDS: dict[str, type[Round]] = {"ohio": OhioRound, "minuses": MinusesRound, "sevens": SevensRound}


def begin(deal: Deal) -> Round:
    """Return the round of a deal, before its first move."""
    return KINDS[deal.rules.schedule[0] if isinstance(deal.rules, PeskacRules) else "ohio"](deal)


def shuffled(rules: GameRules, index: int, seed: int, dealer: int) -> Deal:
    """Deal round `index`, with the cards that the first game of a simulation has from `seed`."""
    alone, family = round_alone(rules, index), game_of(rules)
    deals, stream = records(family.deal), deal_stream(seed, 0, index, CARDS_STREAM)
    deal_round(rounds_of(alone), deals, stream, np.zeros(0, PLACEMENT))
    table, by_position = deals[0].table, tuple(deals[0].hands[: rules.players].tolist())
    deal = Deal(alone, by_position, dealer, index + 1, seed=seed)
    if family is OHIO:
        deal = replace(deal, trumps=int(table.trumps), turned=int(table.turned))
    return replace(deal, hands=tuple(by_position[deal.position_of(seat)] for seat in deal.seats))


def round_with_trump(rules: Rules, cards: int, trump: object) -> Rules:
    """Return one round whose trump is settled as `trump` shows: by a card, as a suit or none."""
    trumps, turned = read_trump(trump)
    alone = single_round(rules, cards, no_trump=trumps == 0)
    if turned == NO_CARD:
        suit = SUIT_NAMES[first_bit(trumps) >> 4] if trumps else "none"
        return with_options(alone, {"trump": suit})
    if cards * rules.players == DECK_SIZE:
        raise InputError(f"With {cards} cards each, no card is left to turn. Name a suit, or none.")
    return with_options(alone, {"trump": "turned"})


def check_hands(hands: Mapping[int, list[int]], cards: int, turned: int) -> None:
    """Refuse hands, given by seat, that one deck cannot have dealt."""
    seen = set()
    for seat, hand in hands.items():
        if len(hand) != cards:
            raise InputError(f"The hand of seat {seat} should have {cards} cards, not {len(hand)}.")
        for card in hand:
            if card == turned:
                raise InputError(f"{show(card)} is the turned card, so it cannot be in a hand.")
            if card in seen:
                raise InputError(f"{show(card)} is in two hands.")
            seen.add(card)


def stacked(deal: Deal, hands: Mapping[int, list[int]], turned: int) -> Deal:
    """Relabel the deck to put the wanted cards in place, which leaves the rest fairly shuffled."""
    check_hands(hands, deal.cards, turned)
    becomes = {} if turned == NO_CARD else {deal.turned: turned}
    for seat, hand in hands.items():
        becomes |= dict(zip(members(deal.hands[seat]), hand, strict=True))
    deck = set(members(DECK))
    becomes |= zip(sorted(deck - set(becomes)), sorted(deck - set(becomes.values())), strict=True)

    relabelled = tuple(sum(1 << becomes[card] for card in members(hand)) for hand in deal.hands)
    if deal.turned != NO_CARD:
        deal = replace(deal, turned=becomes[deal.turned], trumps=suit_of(becomes[deal.turned]))
    return replace(deal, hands=relabelled)
