"""The fields that a deal of Peskac has in a record."""

from collections.abc import Iterator

import numpy as np

from ohio_lab.base.errors import InputError
from ohio_lab.core.round import Deal
from ohio_lab.core.rules import GameRules, Options
from ohio_lab.games.peskac.rules.house_rules import PeskacRules
from ohio_lab.games.peskac.rules.positions import UNSEEN_GIFT, read_moves
from ohio_lab.games.peskac.rules.results import move_code
from ohio_lab.store.codec import Codec, Line, hand_codes


class PeskacCodec(Codec[Line, PeskacRules]):
    def fields(self, deals: np.ndarray, firsts: list[int], rules: GameRules) -> Iterator[dict]:
        all_hands = hand_codes(deals, firsts, rules.players)
        lengths = deals["table"]["moves_made"]
        for hands, moves, length in zip(all_hands, deals["cards"], lengths.tolist(), strict=True):
            yield {"hands": hands, "moves": list(map(move_code, moves[:length].tolist()))}

    def options_joining(self, rounds: list[PeskacRules]) -> Options:
        return {"schedule": [round.schedule[0] for round in rounds]}

    def moves_in(self, line: Line, deal: Deal) -> list[int | str]:
        if deal.trumps:
            raise InputError(f"{line.kind.title()} has no trump.")
        moves = read_moves(line.moves)
        if any(move >= UNSEEN_GIFT for move in moves):
            raise InputError("A record must name the card of every gift, as in >KS.")
        return list(map(move_code, moves))
