"""Deal records: one line of JSON holds a whole deal, and the rules of its round."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from ohio_lab.engine.seating import Chunk
from ohio_lab.model.game import game_of
from ohio_lab.model.match import as_points, first_seat
from ohio_lab.model.rules import GameRules, as_options, round_alone

RECORD_FORMAT = 1


def round_options(rules: GameRules, index: int) -> dict[str, Any]:
    """Return what must change in the preset `ohio` or `peskac` to play this round alone."""
    usual = as_options(game_of(rules).usual_rules)
    return {k: v for k, v in as_options(round_alone(rules, index)).items() if v != usual[k]}


def record_lines(rules: GameRules, names: Sequence[str], seed: int, chunk: Chunk) -> Iterator[str]:
    rounds = [
        (round_alone(rules, i), round_options(rules, i)) for i in range(len(rules.hand_sizes))
    ]
    deal_fields = game_of(rules).deal_fields
    for game, (logs, results) in enumerate(
        zip(chunk.logs, chunk.results, strict=True), chunk.first_game
    ):
        for index, (alone, options) in enumerate(rounds):
            first = first_seat(game, index, rules.players)
            fields = deal_fields(alone, first, logs[index], results[index])
            heading = {"format": RECORD_FORMAT, "kind": fields["kind"], "game": game}
            heading |= {"round": index + 1, "players": names}
            scores = [as_points(score) for score in results[index]["score"].tolist()]
            footing = {"scores": scores, "seed": seed, "rules": options}
            yield json.dumps(heading | fields | footing) + "\n"
