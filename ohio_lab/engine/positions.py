"""Reading a position of any game, as the player to move knows it."""

from collections.abc import Sequence

from ohio_lab.core.errors import InputError
from ohio_lab.core.notation import Cards
from ohio_lab.engine.asking import Position
from ohio_lab.engine.ohio import positions as ohio
from ohio_lab.engine.peskac import positions as peskac
from ohio_lab.games.ohio.options import means_no_trump
from ohio_lab.games.ohio.rules import Rules
from ohio_lab.games.peskac.rules import PeskacRules

NOT_GIVEN = ""  # a trump that was left out, which is not the same as no trump


def read_position(
    rules: Rules | PeskacRules,
    hand: Cards,
    trump: object,
    bids: Sequence[int],
    moves: Cards,
    stream: int,
) -> Position:
    if isinstance(rules, Rules):
        if trump == NOT_GIVEN:
            raise InputError("Name the trump: the turned card, a suit, or none.")
        return ohio.read_position(rules, hand, trump, bids, moves, stream)
    if bids or not (trump == NOT_GIVEN or means_no_trump(trump)):
        raise InputError(f"There are no bids and no trump in {rules.name}.")
    return peskac.read_position(rules, hand, moves, stream)
