"""Whether chances come true: `python benchmarks/calibration.py COMMAND`. Every seed is 1."""

from collections import Counter
from collections.abc import Iterator

import numpy as np
import typer

import ohio_lab as ol
from ohio_lab.analysis.advice import advice_at
from ohio_lab.analysis.chances import by_position, chances_of_winning, simulated_scores
from ohio_lab.bots.bot import seats_for
from ohio_lab.bots.naming import find_bot
from ohio_lab.bots.outcomes import sample_outcomes
from ohio_lab.bots.search import roll_out, succeeds
from ohio_lab.bots.searcher import searching_policy
from ohio_lab.compiler.bits import count, members, nth_bit
from ohio_lab.compiler.jit import kernel, records
from ohio_lab.compiler.memory import copy_record
from ohio_lab.core.deals import FixedHands
from ohio_lab.core.game import game_of
from ohio_lab.core.match import first_seat
from ohio_lab.core.rules import GameRules, rounds_of
from ohio_lab.core.steps import Position, apply_move, is_over, move_at, rewind, view_of
from ohio_lab.engine.seating import Seating, line_up
from ohio_lab.engine.workers import play_all
from ohio_lab.games.peskac.rules.dtypes import MAX_MOVES
from ohio_lab.games.peskac.rules.minuses import KING_OF_SPADES
from ohio_lab.games.peskac.rules.positions import position_of
from ohio_lab.render.result import with_interval
from ohio_lab.stats.intervals import binomial_interval, sample_mean, win_shares

SEED = 1
FIELDS = ("random", "novice", "counter", "casual", "expert")
BIG_HAND = "AS KS QS 7S 4S AH KH 3H AD 9D KC 8C 6C"

app = typer.Typer(add_completion=False)


def report(label: str, games: np.ndarray, ranks: np.ndarray, surprises: np.ndarray, every: bool):
    """Print the points by which outcomes exceed chances, in the worst tenth of `ranks` or in all.

    The cases of one game are alike, so the intervals come from the spread between games.
    """
    deciles, found = np.minimum(ranks * 10, 9).astype(int), []
    for decile in np.unique(deciles):
        within = deciles == decile
        cases, sums = np.bincount(games[within]), np.bincount(games[within], surprises[within])
        off = sums.sum() / cases.sum()
        reach = 1.96 * np.linalg.norm(sums - off * cases) / cases.sum()
        figure = with_interval(*100 * np.array([off, off - reach, off + reach]), "+.1f")
        found.append(
            (abs(off), f"{decile * 10}-{decile * 10 + 10}%: {figure}, {cases.sum():,} cases")
        )
    for _, line in found if every else [max(found)]:
        print(f"{label}, {line}", flush=True)


@app.command()
def winning(rules: str = "ohio", players: int = 4, games: int = 4_000, every: bool = False) -> None:
    """The chance of winning after each round of fresh games of experts, against who won."""
    table = ol.rules(rules) if players == 4 else ol.rules(rules, players=players)
    scores = simulated_scores(Seating(table, line_up(table, "expert"), SEED), games)
    totals, rounds = scores.cumsum(axis=1), range(1, scores.shape[1])
    chances = np.stack(
        [chances_of_winning(table, n, by_position(totals[:, n - 1], n)) for n in rounds]
    )
    won = np.stack([by_position(win_shares(totals[:, -1]), n) for n in rounds])
    report(f"{rules}, {players} players", np.indices(won.shape)[1], chances, won - chances, every)


@kernel
def replay(rounds: np.ndarray, finished: np.ndarray, steps: np.ndarray, moves: np.ndarray) -> int:
    """Fill in a finished deal as it stood before each move, and the move. Return how many."""
    rewind(rounds[0], steps[0], finished[0])
    number = 0
    while not is_over(steps[number].table):
        moves[number] = move_at(rounds[0], finished[0], number)
        copy_record(steps[number + 1], steps[number])
        apply_move(rounds[0], steps[number + 1], moves[number])
        number += 1
    return number


def deals_of(seating: Seating, games: int) -> Iterator[tuple[int, int, Position, np.ndarray]]:
    """Give each deal's game and round, its true position before each move, and the moves."""
    rounds, logs = rounds_of(seating.rules), play_all(seating, games, logged=True).logs
    steps, moves = np.zeros(MAX_MOVES + 1, logs.dtype), np.zeros(MAX_MOVES, np.int64)
    for game, index in np.ndindex(logs.shape):
        made = replay(rounds[index:], logs[game, index:], steps, moves)
        yield game, index, Position(rounds[index : index + 1], steps[:made]), moves


@kernel
def true_outcomes(
    rounds: np.ndarray, deals: np.ndarray, trials: np.ndarray, seats: np.ndarray, made: np.ndarray
) -> None:
    """Play out each legal move on the cards as they really lie."""
    view = view_of(rounds[0], deals[0])
    for number in range(len(made)):
        roll_out(rounds[0], deals[0], trials[0], seats, nth_bit(view.legal, number))
        made[number] = succeeds(view, trials[0].table)


def weighed_choices(rules: GameRules, field: str, games: int, worlds: int) -> np.ndarray:
    """Return, for the legal moves of one expert: game, whether a bid, two chances, and outcome."""
    family, bots = game_of(rules), line_up(rules, ["expert", *[field] * (rules.players - 1)])
    searcher = searching_policy(family, bots[0], [[(bots[1], 1.0)]], "win", worlds)
    searcher.link()
    seats, random, rows = seats_for(bots, family), np.random.default_rng(SEED), []

    def chances(position: Position, moves: int, worlds: int) -> np.ndarray:
        deals, made = position.deals.copy(), np.zeros((worlds, moves), bool)
        deals["table"]["bots_stream"] = random.integers(2**62)
        scores = np.zeros((worlds, moves, rules.players), np.int64)
        tables = np.zeros((worlds, moves), family.table)
        sample_outcomes(searcher.settings, position.rounds, deals, scores, made, tables)
        return made.mean(axis=0)

    for game, index, (round, steps), _ in deals_of(Seating(rules, bots, SEED), games):
        own = -first_seat(game, index, rules.players) % rules.players
        first, *later = np.flatnonzero(steps["table"]["turn"] == own)
        # The first move, which is any bid, and two more, since a round's moves share their luck.
        for step in (first, *random.permutation(later)[:2]):
            position = Position(round, steps[step : step + 1])
            view = position.view
            if len(made := np.zeros(count(view.legal), bool)) > 1:
                true_outcomes(*position, records(family.deal), np.roll(seats, own), made)
                sampled = (chances(position, len(made), n) for n in (worlds, worlds // 4))
                rows += [(game, view.bidding, *row) for row in zip(*sampled, made, strict=True)]
    return np.array(rows, float).T


@app.command()
def advice(
    field: list[str] = list(FIELDS),  # noqa: B006
    rules: str = "ohio",
    games: int = 400,
    worlds: int = 40,
    every: bool = False,
) -> None:
    """Advice's chance for each legal move against a field, beside what the move really brings.

    One sample of `worlds` puts a move in its tenth, and a fresh one is compared with the outcome.
    With one sample for both, its noise would pass for a bias.
    """
    for bot in field:
        game, is_bid, rank, chance, made = weighed_choices(ol.rules(rules), bot, games, worlds)
        for kind, among in (("bids", is_bid == 1), ("cards", is_bid == 0)):
            if among.any():
                cases = game[among].astype(int), rank[among], (made - chance)[among]
                report(f"{bot}, {kind}", *cases, every)


@app.command()
def hand(field: str = "novice", deals: int = 10_000) -> None:
    """One big hand at no trump, first to bid: advice's chances, and simulated deals of it."""
    table = ol.advise(BIG_HAND, None, opponents=field, seed=SEED).table
    rules, source = ol.rules(schedule=[13], trump="none"), FixedHands((ol.card_set(BIG_HAND),))
    for bid in (7, 13):
        forced = ol.bot(play="expert", compiled=False)(lambda view, bid=bid: bid)
        bots = line_up(rules, [forced, field, field, field])
        # Seat 0 bids first in every fourth game.
        results = play_all(Seating(rules, bots, SEED, source=source), 4 * deals).results[::4, 0, 0]
        rate = (results["tricks"] == bid).mean()
        advised = with_interval(*table.loc[bid, ["chance", "chance_low", "chance_high"]], ".1%")
        simulated = with_interval(rate, *binomial_interval(rate, deals), ".1%")
        print(f"bid {bid}: advised {advised}, simulated {simulated}")


def king_choices(bot: str, deals: int) -> Iterator[tuple[int, Position, int, int]]:
    """Give each deal, position and move where K♠ could be taken or ducked, and the other choice."""
    rules = ol.rules("minuses")
    for deal, _, (round, steps), moves in deals_of(
        Seating(rules, line_up(rules, bot), SEED), deals
    ):
        table = steps["table"]
        following = steps["hands"][range(len(steps)), table["turn"]] & table["led"]
        for step in np.flatnonzero((table["trick"] | following) & KING_OF_SPADES):
            position, move = Position(round, steps[step : step + 1]), 1 << int(moves[step])
            view = position.view
            takes = view.winners if view.trick & KING_OF_SPADES else view.winners & KING_OF_SPADES
            ducks = view.legal & ~view.winners
            if takes and ducks and move & (takes | ducks):
                yield deal, position, int(moves[step]), ducks if move & takes else takes


@app.command()
def king(bot: str = "expert", deals: int = 4_000, samples: int = 400, show: bool = False) -> None:
    """In Minuses, each time that a bot takes K♠ or bares it by choice, judged by search."""
    judge, times = [find_bot("expert")], Counter()
    lost = {"took": np.zeros(deals), "bared": np.zeros(deals)}
    for deal, position, move, others in king_choices(bot, deals):
        view, kind = position.view, "took" if position.view.winners >> move & 1 else "bared"
        times["could choose"] += 1
        if kind == "took" or (others == KING_OF_SPADES and count(view.legal) == 2):
            times[kind] += 1
            options = advice_at(position, samples, SEED, goal="points", opponents=judge)._options
            by_move = {option.move: option for option in options}
            better = min(members(others), key=lambda other: by_move[other].loss)
            if by_move[move].loss_low > 0 and by_move[better].best:
                times[f"{kind} wrongly"] += 1
                lost[kind][deal] += by_move[move].loss
                if show:
                    print(kind, f"{by_move[move].loss:.1f}", position_of(view))
    print(", ".join(f"{name}: {number}" for name, number in sorted(times.items())))
    for kind, points in lost.items():
        print(f"{kind} wrongly: {with_interval(*sample_mean(1000 * points))} points in 1,000 deals")


if __name__ == "__main__":
    app()
