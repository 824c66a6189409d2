"""The likelihood of a hand: the chance that a model of its holder would have played as they did.

A model is a bot with a trembling hand: now and then it makes any legal move, since no model is the
truth. A deterministic bot is just asked again. A network that errs at random is read as a softmax
of its ratings. The table before each past move is kept, so a new hand costs no replay.
"""

import numpy as np

from ohio_lab.bots.search import options_of
from ohio_lab.bots.winning import approx_exp
from ohio_lab.compiler.bits import count, first_bit, last_bit
from ohio_lab.compiler.generics import generic
from ohio_lab.compiler.jit import Record, inline, jit
from ohio_lab.compiler.memory import copy_record
from ohio_lab.core.match import MAX_PLAYERS
from ohio_lab.core.steps import apply_move, view_of, whole_numbers
from ohio_lab.core.view import SEAT, SeatView, ask

MOST_MOVES = 62  # a bid from each player, and every card
CLOSE_OPTION = 0.15  # the odds of each other option against the best, in an average softmax

# One way in which a player may play. Where its bidder or its card player is a network that errs at
# random, `networks` has the address of its settings. `weight` is its prior as this round is read.
MODEL = np.dtype(
    [("seat", SEAT), ("networks", "i8", (2,)), ("is_network", "i8")]
    + [(name, "f8") for name in ("prior", "weight", "tremble")]
)


def history_dtype(deal: np.dtype) -> np.dtype:
    """Return the record of a round's public moves, with the `DEAL` before each."""
    return np.dtype(
        [
            ("deals", deal, (MOST_MOVES + 1,)),
            # `since` is the set of cards that the mover has played, from that move on.
            *whole_numbers("moves", "since", each=MOST_MOVES),
            # By position: the set of the numbers of their moves, and of the cards that they played.
            *whole_numbers("turns", "played", each=MAX_PLAYERS),
        ]
    )


@generic
def restart(round: Record, table: Record, deal: Record) -> int:
    """Set `deal` as `table` began. Return how many of the moves since then are evidence."""
    return 0


@generic
def replay(round: Record, table: Record, deal: Record, number: int) -> int:
    """Make a table's move `number` again in `deal`. Return it, or -1 if it was hidden."""
    apply_move(round, deal, table.moves[number])
    return int(table.moves[number])


@generic
def shortfall(view: SeatView, network: int, options: int, move: int) -> float:
    """Return how much less likely an erring network finds a move than its best, in log-odds."""
    return 0.0


@inline
def card_temperature(settings: Record) -> float:
    """Return the fall in a network's log-odds that makes an erring player's card e times rarer."""
    return 0.6 + settings.card_noise / 4


@jit
def retrace(round: Record, table: Record, history: Record) -> int:
    """Fill in the history of a table, and return the number of its moves."""
    moves = restart(round, table, history.deals[0])
    for position in range(round.players):
        history.turns[position] = history.played[position] = 0
    for number in range(moves):
        copy_record(history.deals[number + 1], history.deals[number])
        history.moves[number] = replay(round, table, history.deals[number + 1], number)
    for number in range(moves - 1, -1, -1):
        before, after = history.deals[number].table, history.deals[number + 1].table
        history.turns[before.turn] |= (history.moves[number] >= 0) * (1 << number)
        history.played[before.turn] |= after.played & ~before.played
        history.since[number] = history.played[before.turn]
    return moves


@inline
def _softmax_chance(then: SeatView, network: int, move: int) -> float:
    options, equals = options_of(then), 1
    if not then.bidding:  # a person plays any of equal cards, so one of several is rarer
        move, higher = last_bit(options & (2 << move) - 1), options & -(2 << move)
        equals = count(then.legal & -(1 << move) & ~higher & (higher - 1))
    odds = 1.0 if options == 1 << move else approx_exp(-shortfall(then, network, options, move))
    return odds / (equals * (1 + CLOSE_OPTION * (count(options) - 1)))


@inline
def _move_likelihood(model: Record, then: SeatView, move: int) -> float:
    by_chance, network = 1 / count(then.legal), model.networks[0 if then.bidding else 1]
    if by_chance == 1 or then.hand == 0:
        return 1.0
    if network:
        chance = _softmax_chance(then, network, move)
        return chance + model.tremble * (by_chance - chance)
    then.table_.draws = 0
    usual = ask(model.seat, then)
    if then.table_.draws:  # what a bot chose by lot, asking again cannot tell
        return by_chance
    if usual == move:
        return 1 - model.tremble
    # A bid is seldom far from the model's, which also shows the chain its way to a hand that fits.
    return model.tremble * (
        1.5 / (1 << 2 * min(abs(usual - move), 4)) if then.bidding else by_chance
    )


@jit
def likelihood(
    model: Record, round: Record, history: Record, position: int, hand: int, needed: float
) -> float:
    """Return the chance of a player's moves if they now hold `hand`, or 0 if under `needed`."""
    chance, turns = 1.0, history.turns[position]
    while turns and chance >= needed:
        number = first_bit(turns)
        turns &= turns - 1
        deal = history.deals[number]
        deal.hands[position] = hand | history.since[number]
        chance *= _move_likelihood(model, view_of(round, deal), history.moves[number])
    return chance if chance >= needed else 0.0
