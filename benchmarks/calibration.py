"""Whether chances come true: `python benchmarks/calibration.py COMMAND`. Every seed is 1."""

from collections import Counter
from collections.abc import Iterator

import numpy as np
import typer

import ohio_lab as ol
from ohio_lab.analysis.advice import SAMPLES, advice_at
from ohio_lab.analysis.chances import by_position, chances_of_winning, simulated_scores
from ohio_lab.bots.bot import seats_for
from ohio_lab.bots.naming import find_bot
from ohio_lab.bots.outcomes import sample_outcomes
from ohio_lab.bots.policy import CompiledPolicy
from ohio_lab.bots.sampler import new_search
from ohio_lab.bots.search import roll_out, succeeds
from ohio_lab.cards.sets import DECK
from ohio_lab.compiler.bits import count, members, nth_bit
from ohio_lab.compiler.calls import call_at
from ohio_lab.compiler.jit import kernel, records
from ohio_lab.core.deals import FixedHands
from ohio_lab.core.game import game_at, game_of
from ohio_lab.core.steps import Position, view_of
from ohio_lab.engine.seating import Seating, line_up
from ohio_lab.engine.workers import play_all
from ohio_lab.games.peskac.rules.minuses import KING_OF_SPADES
from ohio_lab.games.peskac.rules.positions import position_of
from ohio_lab.render.result import with_interval
from ohio_lab.stats.intervals import binomial_interval, game_mean, sample_mean, win_shares
from positions import Played, adviser, deals_of

SEED = 1
FIELDS = ("random", "novice", "counter", "casual", "expert")
LATER_SHARE = 0.4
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
def true_outcomes(
    rounds: np.ndarray, deals: np.ndarray, trials: np.ndarray, seats: np.ndarray, made: np.ndarray
) -> None:
    """Play out each legal move on the cards as they really lie."""
    view = view_of(rounds[0], deals[0])
    for number in range(len(made)):
        roll_out(rounds[0], deals[0], trials[0], seats, nth_bit(view.legal, number))
        made[number] = succeeds(view, trials[0].table)


def choices(rules: str, field: str, games: int) -> Iterator[tuple[Seating, Played, Position]]:
    """Give one expert's first choice in each round, which is any bid, and some later ones.

    Each is drawn alone. A fixed number would favour rounds that went on to offer few choices.
    """
    table, random = ol.rules(rules), np.random.default_rng(SEED)
    seating = Seating(table, line_up(table, ["expert", *[field] * (table.players - 1)]), SEED)
    for played in deals_of(seating, games):
        steps = played.own_steps
        for step in (*steps[:1], *steps[1:][random.random(len(steps[1:])) < LATER_SHARE]):
            yield seating, played, played.position(step)


def sampled(searcher: CompiledPolicy, position: Position, seed: int, worlds: int) -> np.ndarray:
    """Return whether each legal move succeeds, by world, in two chains of advice's."""
    view, streams = position.view, np.array([2 * seed, 2 * seed + 1], np.uint32)
    made = np.zeros((2, worlds, count(view.legal)), bool)
    scores = np.zeros((*made.shape, view.players), np.int32)
    tables = np.empty(made.shape, game_at(position.rounds).table)
    searcher.link()
    start = position.rounds, position.deals.copy(), int(view.legal), streams
    sample_outcomes(searcher.settings, *start, scores, made, tables)
    return made


@app.command()
def advice(
    field: list[str] = list(FIELDS),  # noqa: B006
    rules: str = "ohio",
    games: int = 400,
    worlds: int = 20,
    named: bool = True,
    every: bool = False,
) -> None:
    """Advice's chance for each legal move against a field, beside what the move really brings.

    One chain of `worlds` puts a move in its tenth, and another is compared with the outcome. With
    one sample for both, its noise would pass for a bias.
    """
    for bot in field:
        rows, searcher = [], None
        for number, (seating, played, position) in enumerate(choices(rules, bot, games)):
            if not searcher:
                game, searcher = game_of(seating.rules), adviser(seating, SAMPLES, named)
                seats, trials = seats_for(seating.bots, game), records(game.deal)
            rank, chance = sampled(searcher, position, number, worlds).mean(axis=1)
            made, is_bid = np.zeros(len(rank), bool), position.view.bidding
            true_outcomes(*position, trials, np.roll(seats, played.own), made)
            rows += [(played.game, is_bid, *row) for row in zip(rank, made - chance, strict=True)]
        game, is_bid, rank, surprise = np.array(rows, float).T
        for kind, among in (("bids", is_bid == 1), ("cards", is_bid == 0)):
            if among.any():
                report(
                    f"{bot}, {kind}", game[among].astype(int), rank[among], surprise[among], every
                )


@kernel
def count_holders(
    settings: np.ndarray, rounds: np.ndarray, deals: np.ndarray, worlds: int, held: np.ndarray
) -> None:
    """Count, by chain, position and card, the worlds in which that player holds it."""
    view = view_of(rounds[0], deals[0])
    search = new_search(view)
    for chain in range(len(held)):
        for world in range(worlds):
            call_at(settings[0].play_world, (view, settings[0], search, world, np.int64(0)))
            for position in range(view.players):
                for card in range(64):
                    held[chain, position, card] += search.deal.hands[position] >> card & 1


@app.command()
def cards(
    field: list[str] = list(FIELDS),  # noqa: B006
    rules: str = "ohio",
    games: int = 40,
    worlds: int = 20,
    named: bool = True,
    every: bool = False,
) -> None:
    """The sampler's chance that a rival holds a card, beside whether they do. It needs no rollouts.

    The skill is the share of a blind guess's squared error that the sampler saves.
    """
    for bot in field:
        rows, searcher = [], None
        for seating, played, position in choices(rules, bot, games):
            searcher, view = searcher or adviser(seating, SAMPLES, named), position.view
            searcher.link()
            held = np.zeros((2, view.players, 64))
            count_holders(searcher.settings, position.rounds, position.deals.copy(), worlds, held)
            rivals, unseen = np.arange(view.players) != view.position, members(view.unseen)
            truth = position.deals["hands"][0, : view.players][rivals, None] >> unseen & 1
            blind = truth.mean(axis=1, keepdims=True)
            columns = played.game, *held[:, rivals][..., unseen] / worlds, truth, blind
            rows.append(np.reshape(np.broadcast_arrays(*columns), (len(columns), -1)))
        game, rank, chance, truth, blind = np.concatenate(rows, axis=1)
        # The product of two chains' errors is the squared error of an endless sample.
        skill = 1 - np.mean((truth - rank) * (truth - chance)) / np.mean((truth - blind) ** 2)
        report(f"{bot}, skill {skill:.1%}", game.astype(int), rank, truth - chance, every)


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


@app.command()
def ending(field: list[str] = ["novice", "expert"], deals: int = 400_000) -> None:  # noqa: B006
    """One late position: advice's chance, and that in simulated deals which came to just there."""
    bids, trick, rules = [0, 0, 0, 3], "5H 3H 8C JH", ol.rules(schedule=[3], trump="turned")
    cards, own, turned = list(map(ol.card, trick.split())), ol.card_set("JH AH 3C"), ol.card("2H")
    unseen = 1 << np.setdiff1d(members(DECK & ~own), [*cards, turned])

    def source(games: range, rounds: int) -> np.ndarray:
        placed = FixedHands((0, 0, 0, own), turned=turned)(games, rounds)
        rest = np.random.default_rng(games.start).permuted(np.tile(unseen, (len(games), 1)), axis=1)
        placed["hands"][:, 0, :3] = rest[:, :3] | rest[:, 3:6] | 1 << np.array(cards[:3])
        return placed

    @ol.bot
    def scripted(view):
        if view.bidding:
            return 3
        return ol.card("JH") if "JH" in view.legal else ol.highest(view.legal)

    for bot in field:
        seating, made = (
            Seating(rules, line_up(rules, [bot] * 3 + [scripted]), SEED, source=source),
            [],
        )
        for start in range(0, deals, 20_000):
            # Seat 0 bids first in every fourth game.
            logs = seating.play(range(start, start + 20_000), np.zeros(1, np.int64), True).logs
            table = logs["table"][::4, 0]
            is_same = (table["moves"][:, :4] == cards).all(axis=1)
            made += [table["tricks"][is_same & (table["bids"][:, :4] == bids).all(axis=1), 3] == 3]
        row = ol.advise(
            "AH 3C", "2H", bids=bids, moves=trick, opponents=bot, samples=40_000, seed=SEED
        ).table.loc[0]
        advised = with_interval(row.chance, row.chance_low, row.chance_high, ".1%")
        simulated = with_interval(*game_mean(np.concatenate(made) * 1.0, is_rate=True), ".1%")
        print(f"{bot}: advised {advised}, simulated {simulated}", flush=True)


def king_choices(bot: str, deals: int) -> Iterator[tuple[int, Position, int, int]]:
    """Give each deal, position and move where K♠ could be taken or ducked, and the other choice."""
    rules = ol.rules("minuses")
    for played in deals_of(Seating(rules, line_up(rules, bot), SEED), deals):
        deal, steps, moves = played.game, played.steps, played.moves
        table = steps["table"]
        following = steps["hands"][range(len(steps)), table["turn"]] & table["led"]
        for step in np.flatnonzero((table["trick"] | following) & KING_OF_SPADES):
            position, move = played.position(step), 1 << int(moves[step])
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
