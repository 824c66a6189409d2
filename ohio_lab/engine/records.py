"""Deal records: one line of JSON holds a whole deal, and the rules of its round."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from ohio_lab.core.bits import members
from ohio_lab.core.notation import CODES
from ohio_lab.engine.faults import trump_code
from ohio_lab.engine.loop import first_seat
from ohio_lab.engine.seating import Chunk
from ohio_lab.games.ohio.rules import Rules
from ohio_lab.games.rulebook import POINT, as_options, round_alone

RECORD_FORMAT = 1


def as_points(hundredths: int) -> int | float:
    return hundredths / POINT if hundredths % POINT else hundredths // POINT


def round_options(rules: Rules, index: int) -> dict[str, Any]:
    """Return what must change in the preset `ohio` to make a game of this round alone."""
    usual = as_options(Rules())
    return {k: v for k, v in as_options(round_alone(rules, index)).items() if v != usual[k]}


def deal_fields(log: np.void, results: np.ndarray) -> dict[str, Any]:
    """Return the fields that say what happened, from a `LOG` and its `RESULT`s."""
    scores, positions, bids, tricks = map(list, zip(*results.tolist(), strict=True))
    hands, table = log["hands"].tolist(), log["table"]
    return {
        "hands": [[CODES[card] for card in members(hands[at])[::-1]] for at in positions],
        "trump": trump_code(table),
        "bids": bids,
        "moves": [CODES[card] for card in table["moves"][: table["cards_played"]].tolist()],
        "tricks": tricks,
        "scores": [as_points(score) for score in scores],
    }


def record_lines(rules: Rules, names: Sequence[str], seed: int, chunk: Chunk) -> Iterator[str]:
    options = [round_options(rules, index) for index in range(len(rules.hand_sizes))]
    for offset, (logs, results) in enumerate(zip(chunk.logs, chunk.results, strict=True)):
        game = chunk.first_game + offset
        for index, house_rules in enumerate(options):
            heading = {
                "format": RECORD_FORMAT,
                "kind": "ohio",
                "game": game,
                "round": index + 1,
                "dealer": (first_seat(game, index, rules.players) - 1) % rules.players,
                "players": names,
            }
            footing = {"seed": seed, "rules": house_rules}
            yield json.dumps(heading | deal_fields(logs[index], results[index]) | footing) + "\n"
