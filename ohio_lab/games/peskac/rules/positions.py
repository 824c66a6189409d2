"""A position of Minuses or Sevens as one player knows it, checked by replaying it."""

from ohio_lab.base.errors import InputError
from ohio_lab.cards.notation import (
    CODES,
    Cards,
    means_no_trump,
    parse_cards,
    parse_text,
    show,
)
from ohio_lab.cards.sets import DECK, NO_CARD
from ohio_lab.compiler.bits import count, members
from ohio_lab.core.game import NOT_GIVEN, TypedPosition
from ohio_lab.core.round import Round, as_set, fits_a_deal, round_alone, suit_name, unseen_round
from ohio_lab.core.steps import Position
from ohio_lab.games.peskac.rules import minuses, sevens
from ohio_lab.games.peskac.rules.dtypes import GIFT, HIDDEN_GIFT, MAX_MOVES
from ohio_lab.games.peskac.rules.house_rules import PeskacRules
from ohio_lab.games.peskac.rules.results import move_code
from ohio_lab.games.peskac.rules.view import PeskacView

UNSEEN_GIFT, ASKED = 2 * GIFT, 2 * GIFT + 1
OPENING_CARDS = {"minuses": minuses.OPENING_CARD, "sevens": sevens.OPENING_CARD}


def read_moves(moves: Cards) -> list[int]:
    """Read cards and gifts: `>KS` is a gift, `>?` an unseen one, and a last `>` asks for one."""
    text = moves if isinstance(moves, str) else " ".join(map(str, moves))
    opening, *gifts = text.split(">", MAX_MOVES)
    history = parse_text(opening)
    for number, piece in enumerate(gifts, 1):
        is_unseen = piece.lstrip().startswith("?")
        cards = parse_text(piece.lstrip().lstrip("?"))
        if not (is_unseen or cards or number == len(gifts)):
            raise InputError("A gift needs a card, as in >KS, or >? if it was not seen.")
        history += (
            [UNSEEN_GIFT, *cards]
            if is_unseen
            else [GIFT + cards[0], *cards[1:]]
            if cards
            else [ASKED]
        )
    if len(history) > MAX_MOVES:
        raise InputError(f"No deal has more than {MAX_MOVES} moves.")
    return history


def _kind_of(rules: PeskacRules, held: list[int], history: list[int]) -> str:
    kinds = list(dict.fromkeys(rules.schedule))
    if len(kinds) > 1:
        kinds = [kind for kind in kinds if OPENING_CARDS[kind] in (history[:1] or held)]
    if len(kinds) != 1:
        raise InputError("Minuses opens with 2♣, and Sevens with 7♦. Name one as the rules.")
    return kinds[0]


def read_position(rules: PeskacRules, typed: TypedPosition) -> Position:
    """Check a position. The player who made the first move is in position 0."""
    if typed.bids or typed.seen or not (typed.trump == NOT_GIVEN or means_no_trump(typed.trump)):
        raise InputError(f"There are no bids and no trump in {rules.name}.")
    held, history = parse_cards(typed.hand), read_moves(typed.moves)
    kind = rules.schedule[typed.round - 1] if typed.round else _kind_of(rules, held, history)
    round = unseen_round(round_alone(rules, rules.schedule.index(kind)))
    opening = OPENING_CARDS[kind]
    if opening not in (history[:1] or held):
        raise InputError(f"The deal must open with {show(opening)}.")
    if kind == "minuses" and any(move >= GIFT for move in history):
        raise InputError("Minuses has no gifts.")
    for move, following in zip(history, [*history[1:], 0], strict=False):
        if move != ASKED:
            _replay(round, move, is_next_stuck=following >= GIFT)
    _check_hand(round, as_set(held))
    return round.position


def _replay(round: Round, move: int, is_next_stuck: bool) -> None:
    """Make a move. The rules call for a gift by looking at the next hand, so that is supposed."""
    card = NO_CARD if move == UNSEEN_GIFT else move % GIFT
    if round.is_over:
        raise InputError("The deal is over.")
    if card != NO_CARD:
        if round.table["played"] >> card & 1:
            raise InputError(f"{show(card)} has been played already.")
        if round.shown_out >> card & 1:
            raise InputError(
                f"{show(card)} cannot be played by position {round.turn}, "
                f"who showed out of {suit_name(1 << card)}."
            )
        if not round.suppose(1 << card):
            stalling = "cannot be given: after four turns with no card laid, a gift must not fit"
            raise InputError(
                f"{show(card)} {stalling if move >= GIFT else 'does not fit the layout'}."
            )
    hands = 0 if is_next_stuck else DECK
    round.suppose(hands, hands)
    round.apply(card)


def _check_hand(round: Round, hand: int) -> None:
    if round.is_over:
        raise InputError("The deal is over.")
    round.suppose(hand)
    view, table = round.view, round.table
    if clashes := members(hand & (view.played | round.shown_out)):
        card = clashes[0]
        if view.played >> card & 1:
            raise InputError(f"{show(card)} is in the hand, and has also been played.")
        raise InputError(
            f"{show(card)} cannot be in the hand: "
            f"this player has shown out of {suit_name(1 << card)}."
        )
    if count(hand) != (size := table.held[table.turn]):
        raise InputError(
            f"After these moves, the player to move holds {size} cards, not {count(hand)}."
        )
    if not (view.legal or view.giving):
        raise InputError(
            "This hand has no card to lay. "
            "To choose a gift for the next player, end the moves with >."
        )
    # A player who is stuck holds no card that fits, so the rest must have room for them all.
    room = count(view.unseen) - table.held[table.stuck]
    is_crowded = view.giving and count(view.unseen & table.fitting) > room
    if not view.legal or is_crowded or not fits_a_deal(round.position):
        raise InputError(
            "No deal fits these moves: the other hands cannot hold the cards that are left."
        )


def position_of(view: PeskacView) -> dict[str, object]:
    """Return a view as a line of the engine protocol has it."""
    table = view.table_
    moves = [
        ">?" if move == HIDDEN_GIFT else move_code(move) for move in table.moves[: table.moves_made]
    ]
    moves += [">"] if view.giving else []
    return {"hand": [CODES[card] for card in members(view.hand)], "moves": moves}
