"""What bots give away: `python benchmarks/audit.py expert master --positions 2000`.

Positions come from games at mixed tables. Half are from last rounds, and most from close games.
The judge is a long search that sees only what the player could. It is told who the rivals are,
weights and all; with `--no-named` it must read them from their play, as a bot must.
A bot named as `earlier-expert` is that of the release `--peer`. A loss is in points of
the chance of winning the game. Every seed is 1.
"""

import json
from collections.abc import Collection, Iterator
from functools import cache
from itertools import count, islice
from pathlib import Path
from typing import Annotated, NamedTuple

import numpy as np
import pandas as pd
import typer

import ohio_lab as ol
from ohio_lab.analysis.estimates import measure, play_out
from ohio_lab.bots.naming import find_bot
from ohio_lab.bots.policy import CompiledPolicy
from ohio_lab.cards.notation import show as show_card
from ohio_lab.compiler.bits import members
from ohio_lab.core.game import game_at
from ohio_lab.core.match import POINT
from ohio_lab.core.round import as_set
from ohio_lab.core.rules import GameRules
from ohio_lab.core.steps import Position
from ohio_lab.core.view import SeatView
from ohio_lab.engine.seating import SeatedBot, Seating, line_up
from ohio_lab.games.ohio.rules.view import View
from ohio_lab.render.result import with_interval
from ohio_lab.stats.intervals import game_mean
from peer import RELEASE, copy_of, engine_of
from positions import Played, adviser, deals_of

SEED, GAMES_A_TABLE = 1, 24
SHORT_LOOK, SECOND_LOOK, LONG_LOOK = 400, 1_200, 3_200
SUSPECT, BLUNDER = 6.0, 10.0
EARLIER = "earlier-"
OLDER = Path(__file__).parents[1] / "tests" / "samples"
RIVALS = ("novice", "counter", "casual(skill=0.8)", "expert(goal=points)", "expert", "expert")
SHORT_ENDINGS = [ol.rules(schedule=[9, 9, 9, 9, 9, last], trump="turned") for last in (2, 4, 7)]
TABLES = {"ohio": [ol.rules(), *SHORT_ENDINGS, ol.rules()], "peskac": [ol.rules("peskac")]}


class Case(NamedTuple):
    rules: GameRules
    played: Played
    step: int
    judge: CompiledPolicy

    @property
    def position(self) -> Position:
        return self.played.position(self.step)


def is_close(view: SeatView) -> bool:
    """Say whether the gap to the best rival is within two standard deviations of what is left."""
    match = view.table_.match
    rivals = np.delete(match.totals[: view.players], view.position)
    spread = np.sqrt(match.variance_left + view.round_.spread**2)
    return abs(match.totals[view.position] - rivals.max()) < 2 * spread


def cases(game: str, named: bool) -> Iterator[Case]:
    random = np.random.default_rng(SEED)
    older = ol.bot("expert")(weights=OLDER / f"weights-{game}-format-1.npz", goal="points")
    rivals = [*map(find_bot, RIVALS), older]
    for table in count():
        rules = TABLES[game][table % len(TABLES[game])]
        bots = ["expert", *(rivals[n] for n in random.integers(len(rivals), size=3))]
        seating = Seating(rules, line_up(rules, bots), SEED + table)
        judge = adviser(seating, SHORT_LOOK, named)
        for played in deals_of(seating, GAMES_A_TABLE):
            is_last = played.steps["table"]["match"]["rounds_left"][:1] == 0
            if len(played.own_steps) and (is_last or random.random() * len(rules.hand_sizes) < 1):
                case = Case(rules, played, random.choice(played.own_steps), judge)
                if is_close(case.position.view) or random.random() < 0.2:
                    yield case


def chances_at(case: Case, worlds: int, seed: int, moves: int = 0) -> dict[int, float]:
    view, rollouts = case.position.view, play_out(case.position, case.judge, worlds, seed, 1, moves)
    return dict(
        zip(members(moves or view.legal), 100 * measure(view, rollouts).win.mean(0), strict=True)
    )


def judged(case: Case, moves: Collection[int]) -> tuple[int, dict[int, float]]:
    """Return the judge's choice, and what each of `moves` loses against it.

    The best of many noisy options looks better than it is, so a fresh sample measures the losses.
    """
    chances = chances_at(case, SHORT_LOOK, SEED)
    best = max(chances, key=chances.get)
    if chances[best] - min(map(chances.get, moves)) > SUSPECT:
        chances = chances_at(case, LONG_LOOK, SEED + 1)
        best = max(chances, key=chances.get)
    elif any(chances[move] < chances[best] for move in moves):
        chances = chances_at(case, SECOND_LOOK, SEED + 1, as_set({best, *moves}))
    return best, {move: chances[best] - chances[move] for move in moves}


def kind_of(view: SeatView) -> str:
    when = "earlier round" if view.rounds_left else "last round"
    deed = "lead" if not view.led else "follow" if view.led & view.hand else "cannot follow"
    if not isinstance(view, View):
        return f"{when}, {('gift' if view.giving else 'lay') if view.sevens else deed}"
    if view.bidding:
        return f"{when}, bid"
    need = view.tricks_needed
    state = (
        "bid lost" if not 0 <= need <= view.tricks_left else "needs more" if need else "has enough"
    )
    return f"{when}, {deed}, {state}"


def described(position: Position) -> str:
    """Write a position as a line of the engine protocol."""
    view = position.view
    scores = (view.table_.match.totals[: view.players] / POINT).tolist()
    standings = {"round": int(view.round), "scores": scores}
    return json.dumps(game_at(position.rounds).position_of(view) | standings)


@cache
def seated(name: str, rules: GameRules, release: Path) -> SeatedBot:
    bot = name.removeprefix(EARLIER)
    return SeatedBot(find_bot(name if bot == name else engine_of(release, bot, rules)))


def audit(
    bots: Annotated[list[str], typer.Argument()],
    positions: int = 1_000,
    game: str = "ohio",
    named: bool = True,
    show: bool = False,
    peer: str = RELEASE,
) -> None:
    """Each bot's mean loss, its blunders and its worst kinds of position. `--show` the blunders."""
    rows = []
    with copy_of(peer) as release:
        for case in islice(cases(game, named), positions):
            at, players = case.position, {name: seated(name, case.rules, release) for name in bots}
            moves = {name: bot.move(at.rounds, at.deals.copy())[0] for name, bot in players.items()}
            best, losses = judged(case, moves.values())
            write = str if at.view.bidding else show_card
            for name, move in moves.items():
                rows.append((name, kind_of(at.view), losses[move]))
                if show and losses[move] > BLUNDER:
                    slip = f"{write(move)} for {write(best)} loses {losses[move]:.0f}"
                    print(f"{name}: {slip}", described(at))
    table = pd.DataFrame(rows, columns=["bot", "kind", "loss"])
    for name, own in table.assign(blunder=table.loss > BLUNDER).groupby("bot", sort=False):
        loss = with_interval(*game_mean(own.loss.to_numpy()), ".2f")
        rate = with_interval(*1000 * np.array(game_mean(own.blunder.to_numpy(float), is_rate=True)))
        print(f"\n{name}: mean loss {loss}; {own.blunder.sum()} blunders, {rate} in 1,000")
        kinds = own.groupby("kind").agg(
            positions=("loss", "size"), loss=("loss", "mean"), blunders=("blunder", "sum")
        )
        print(kinds.nlargest(5, "loss").round(2).to_string())


if __name__ == "__main__":
    typer.run(audit)
