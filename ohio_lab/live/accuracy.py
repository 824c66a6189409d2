"""A player's results, beside what `expert` does with the same cards."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from ohio_lab.base.text import labels_for
from ohio_lab.bots.naming import find_bot
from ohio_lab.core.game import CardGame
from ohio_lab.core.match import as_points
from ohio_lab.core.round import Round, begin
from ohio_lab.live.players import bot_specs_in, built_in_bot, seated, usual_bot
from ohio_lab.live.presenter import presenter_of
from ohio_lab.render.result import Result, ResultTable
from ohio_lab.store.records import RecordedGame


class Accuracy(NamedTuple):
    """One player's game, beside `expert`'s with the same cards."""

    player: str
    rounds: int
    made: int
    score: float
    expert_made: int
    expert_score: float


@lru_cache(maxsize=16)
def _stand_in(bot_spec: str | None, game: CardGame) -> Callable[[Round], int]:
    return seated(built_in_bot(bot_spec) or find_bot(usual_bot(game)), game)


@lru_cache(maxsize=1024)
def _replayed_by(round: Round, bot_specs: tuple[str | None, ...]) -> Round:
    previous = round.deal.previous and _replayed_by(round.deal.previous, bot_specs)
    replay = begin(replace(round.deal, previous=previous))
    while not replay.is_over:
        replay.apply(_stand_in(bot_specs[replay.turn], round.game)(replay))
    return replay


def expert_replay(round: Round, bot_specs: Sequence[str | None], seat: int) -> Round:
    """Replay a deal with `expert` in `seat`, against the same built-in bots or else `expert`.

    The standings are those of replaying the game's earlier rounds in the same way.
    """
    return _replayed_by(round, tuple(None if n == seat else r for n, r in enumerate(bot_specs)))


def accuracy_of(game: RecordedGame, seat: int) -> Accuracy:
    def made_and_score(rounds: list[Round]) -> tuple[int, float]:
        made = sum(presenter_of(round).has_met_aim(seat) for round in rounds)
        return made, as_points(sum(round.score_of(seat) for round in rounds))

    replays = [expert_replay(round, bot_specs_in(game), seat) for round in game.rounds]
    own, experts = made_and_score(game.rounds), made_and_score(replays)
    return Accuracy(labels_for(game.names)[seat], len(game.rounds), *own, *experts)


def accuracy_summary(game: RecordedGame, seats: Sequence[int]) -> Result:
    """Count each kind of round's aim apart. Where there is only one kind, give its rate too."""
    by_aim: dict[str, list[Round]] = {}
    for round in game.rounds:
        by_aim.setdefault(presenter_of(round).aims_met, []).append(round)
    stand_in = f"{usual_bot(game.rounds[0].game)}, same cards"
    has_rate, rows = len(by_aim) == 1, []
    for seat in seats:
        whole = accuracy_of(game, seat)
        parts = [accuracy_of(game._replace(rounds=rounds), seat) for rounds in by_aim.values()]
        for name, made, score in (
            (whole.player, [part.made for part in parts], whole.score),
            (stand_in, [part.expert_made for part in parts], whole.expert_score),
        ):
            counts = [f"{n} of {part.rounds}" for n, part in zip(made, parts, strict=True)]
            rate = [f"{made[0] / whole.rounds:.0%}"] if has_rate else []
            rows.append([name, *counts, *rate, str(score)])
    columns = ["Player", *by_aim, *(["Rate"] if has_rate else []), "Score"]
    note = "One game is a small sample: the coach's grades say more about skill."
    heading = presenter_of(game.rounds[0]).results_heading
    return Result(heading, table=ResultTable(columns, rows), notes=[note])
