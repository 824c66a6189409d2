"""A deal that somebody types in: the cards in the order played, and any that are still held."""

from collections.abc import Sequence
from dataclasses import replace

from ohio_lab.base.errors import InputError, whole_number
from ohio_lab.base.text import labels_for
from ohio_lab.cards.notation import read_trump, show, show_cards
from ohio_lab.cards.sets import NO_CARD
from ohio_lab.compiler.bits import count, members
from ohio_lab.core import presets
from ohio_lab.core.game import NOT_GIVEN, game_of
from ohio_lab.core.match import MAX_PLAYERS
from ohio_lab.core.round import Round, as_set, begin, check_cards, suit_name, unseen_round
from ohio_lab.core.rules import GameRules


def rules_for(source: presets.RulesSource, players: int, what: str) -> GameRules:
    """Return rules for as many players as there are hands or bids, unless they set their own."""
    rules = presets.rules(source)
    if players == rules.players:
        return rules
    if not 2 <= players <= MAX_PLAYERS:
        raise InputError(f"Give the {what} of 2 to {MAX_PLAYERS} players, not of {players}.")
    if rules.players != game_of(rules).usual_rules.players:
        raise InputError(
            f"These rules seat {rules.players} players, but there are {what} for {players}."
        )
    return presets.rules(rules, players=players)


def seat_names(names: Sequence[str], players: int) -> list[str]:
    """Check the players' names. Without any, they are called by their seats, from 0."""
    if names and len(names) != players:
        raise InputError(f"Name all {players} players, from the first bidder; not {len(names)}.")
    return labels_for(names) or [f"Seat {seat}" for seat in range(players)]


def _after_bids(round: Round, bids: Sequence[object] | None) -> Round:
    """Make a new round's bids. None stands for bids that do not matter."""
    deal = round.deal
    if bids and not round.is_bidding:
        raise InputError(f"There are no bids in {deal.rules.name}.")
    if bids is not None and round.is_bidding and len(bids) != len(deal.hands):
        raise InputError(f"Give all {len(deal.hands)} bids, in the order made; not {len(bids)}.")
    for bid in bids or ():
        round.make(whole_number(f"With {deal.cards} cards, a bid", bid, 0, deal.cards))
    while round.is_bidding:
        round.apply(round.legal[0])
    return round


def _play_checked(round: Round, played: Sequence[int], names: Sequence[str]) -> None:
    for card in played:
        if card not in round.legal:
            view, name, trick = round.view, names[round.turn], len(round.tricks)
            if not view.led:
                raise InputError(f"The deal opens with {show_cards(view.legal)}, not {show(card)}.")
            duty = f"follow {suit_name(view.led)}" if view.legal & view.led else "trump"
            raise InputError(
                f"{name} cannot play {show(card)} to trick {trick}, holding "
                f"{show_cards(view.legal)}: they must {duty}. Check the order of the cards."
            )
        round.apply(card)


def _check_equal(hands: Sequence[int]) -> None:
    if len(set(sizes := list(map(count, hands)))) > 1:
        raise InputError(f"The hands must be equal, not of {', '.join(map(str, sizes))} cards.")


def typed_round(
    rules: GameRules,
    names: Sequence[str],
    trump: str | None,
    bids: Sequence[object] | None,
    played: Sequence[int],
    held: Sequence[Sequence[int]] = (),
) -> Round:
    """Work out who played each card of a trick game, and replay the round under the rules.

    `names` and `held` start with the first bidder. A played card may be in `held` too.
    """
    players, hands = len(names), [as_set(hand) for hand in held] or [0] * len(names)
    listed = [card for hand in held for card in hand]
    if twice := [card for card in listed if listed.count(card) > 1]:
        raise InputError(f"{show(twice[0])} is in two hands.")
    total = len({*played, *listed})
    if not total:
        raise InputError("The hands have no cards.")
    if not played:
        _check_equal(hands)
    if total % players:
        raise InputError(f"{total} cards cannot be {players} equal hands. Is one missing?")
    has_trump = "trump" in rules.set_up_options
    if has_trump and trump == NOT_GIVEN:
        raise InputError("Name the trump: the turned card, a suit, or none.")
    trumps, turned = (0, NO_CARD) if trump == NOT_GIVEN else read_trump(trump)
    if trumps and not has_trump:
        raise InputError(f"There is no trump in {rules.name}.")
    alone = rules.set_up_round(total // players, trump or "none")
    check_cards(alone, {}, turned)
    # Who plays next follows from the cards on the table, so the hands need not be known.
    unchecked = _after_bids(unseen_round(alone, trumps, turned), bids)
    deal = unchecked.deal
    if unchecked.verb != "play" or alone.hand_sizes[0] != total // players:
        raise InputError(
            f"A typed deal needs a game of tricks, and all its {players * deal.cards} cards."
        )
    for card in played:
        hands[unchecked.turn] |= 1 << card
        unchecked.apply(card)
    for seat, hand in enumerate(hands):
        for other in range(seat):
            if shared := hand & hands[other]:
                raise InputError(
                    f"{show_cards(shared)} cannot belong to both {names[other]} and {names[seat]}. "
                    "Check the hands, and the order of any cards played."
                )
    _check_equal(hands)
    check_cards(alone, dict(enumerate(map(members, hands))), turned)
    round = _after_bids(begin(replace(deal, hands=tuple(hands))), bids)
    _play_checked(round, played, names)
    return round
