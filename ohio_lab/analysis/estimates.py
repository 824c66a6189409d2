"""What each legal move of a position is worth, by Monte Carlo.

Every move is played out in the same sampled worlds, so the gaps between moves carry little luck.
The worlds come from independent Markov chains. Worlds along one chain are alike, so each chain's
mean counts as one observation, and the intervals come from the spread between chains.
"""

import math
from typing import NamedTuple

import numpy as np

from ohio_lab.analysis.chances import chances_of_winning
from ohio_lab.analysis.reasons import Endings, adviser_for
from ohio_lab.base.errors import BotError
from ohio_lab.bots.built_in import built_in, rollout_bot
from ohio_lab.bots.outcomes import sample_outcomes
from ohio_lab.bots.policy import CompiledPolicy
from ohio_lab.bots.search import options_of
from ohio_lab.bots.searcher import searching_policy
from ohio_lab.bots.winning import GOALS, OWN_POINTS, margin_weight, win_chances
from ohio_lab.cards.sets import rank_of
from ohio_lab.compiler.bits import count, members
from ohio_lab.core.game import game_at
from ohio_lab.core.match import POINT, has_standings
from ohio_lab.core.round import as_set
from ohio_lab.core.rules import GameRules
from ohio_lab.core.steps import Position
from ohio_lab.core.view import SeatView
from ohio_lab.engine.workers import checked_threads, in_chunks
from ohio_lab.stats.intervals import Estimate, end_names, game_mean, sample_mean, win_shares

CHAINS = (20, 10, 8)  # as many as leave each of them `SHORTEST_CHAIN` worlds
SHORTEST_CHAIN = 100
ALIKE_WORLDS = 10  # taken to be worth one independent world, where no spread shows how many are
TIE_SAMPLES = 400
ROUNDING = 1e-9


class Option(NamedTuple):
    """A move's figures. Those about winning are NaN in a lone round."""

    move: int
    chance: float  # of the round's aim, such as making the bid
    chance_low: float
    chance_high: float
    expected_score: float
    score_low: float
    score_high: float
    loss: float  # against the best option in the same worlds: in margin, or in points for that aim
    loss_low: float
    loss_high: float
    best: bool
    margin: float  # own score less the mean of the others'
    margin_low: float
    margin_high: float
    win: float  # the chance of winning the game
    win_low: float
    win_high: float
    win_loss: float  # against the best option
    win_loss_low: float
    win_loss_high: float
    close: bool  # whether it cannot be told apart from the best


class OptionEstimates(NamedTuple):
    options: list[Option]
    aim: str  # what the best option is best for: "win", "margin" or "points"
    worlds: int
    is_exact: bool  # whether the chances and the expected scores are counted, and not sampled
    runner_up: int | None  # the move beside which to explain the best
    equals: list[int]  # the moves that come to just the same as the best
    endings: dict[int, Endings]  # by move, and each by world


class Race(NamedTuple):
    """An earlier look at a position, and the set of moves that are worth another."""

    earlier: OptionEstimates
    moves: int


def best_option(options: list[Option]) -> int:
    return next(option.move for option in options if option.best)


class Rollouts(NamedTuple):
    """How the round ended, by chain, world and legal move."""

    made: np.ndarray
    scores: np.ndarray  # by position too
    endings: Endings  # with the chains end to end


class Measures(NamedTuple):
    """The means of each chain, by legal move."""

    chance: np.ndarray
    score: np.ndarray
    margin: np.ndarray
    win: np.ndarray


def play_out(
    position: Position, searcher: CompiledPolicy, samples: int, seed: int, threads: int | None,
    moves: int = 0,
) -> Rollouts:  # fmt: skip
    """Play a set of moves out, or else every legal one, in at least `samples` worlds.

    The worlds, and how a move fares in them, do not depend on which other moves are played.
    """
    view, table = position.view, game_at(position.rounds).table
    moves = int(moves or view.legal)
    chains = next((n for n in CHAINS if n * SHORTEST_CHAIN <= samples), CHAINS[-1])
    shape = chains, math.ceil(samples / chains), count(moves)
    made, scores = np.zeros(shape, bool), np.zeros((*shape, view.players), np.int32)
    streams, kept = (
        np.random.SeedSequence(seed).generate_state(chains),
        adviser_for(view).reasons().kept,
    )

    def run(chunk: range, stop: np.ndarray) -> Endings:
        searcher.link()
        part, tables = slice(chunk.start, chunk.stop), np.empty((len(chunk), *shape[1:]), table)
        start = position.rounds, np.array(position.deals), moves, streams[part]
        sample_outcomes(searcher.settings, *start, scores[part], made[part], tables)
        fields = kept(tables.reshape(-1, shape[-1]))
        return {name: field.astype(np.int8) for name, field in fields.items()}

    is_plain = any(policy.is_plain_python for policy in searcher.rollout_policies)
    try:
        with in_chunks(run, range(chains), 1 if is_plain else checked_threads(threads)) as chunks:
            parts = list(chunks)
    except ValueError as error:
        failures = [failure for policy in searcher.rollout_policies for failure in policy.failures]
        raise BotError(f"An opponent failed: {[*failures, error][0]}.") from [*failures, None][0]
    endings = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
    return Rollouts(made, scores, endings)


def _wins(view: SeatView, scores: np.ndarray, rules: GameRules | None) -> np.ndarray:
    """Return the player's chance of winning the game after each rollout."""
    match = view.table_.match
    if not has_standings(match):
        return np.full(scores.shape[:-1], math.nan)
    totals = match.totals[: view.players] + scores
    if not match.rounds_left:
        chances = win_shares(totals)
    elif rules is None:
        chances = win_chances(totals, match.variance_left)
    else:
        # The next round's position 0 is this round's position 1.
        turned, played = np.roll(totals, -1, axis=-1), match.index + 1
        # Each chain has futures of its own, so that the intervals cover their sampling too.
        each = [chances_of_winning(rules, played, t, n, len(totals)) for n, t in enumerate(turned)]
        chances = np.roll(each, 1, axis=-1)
    return chances[..., view.position]


def _weights_for(made: np.ndarray, chances: np.ndarray) -> np.ndarray:
    """Return the weights that give the sampled successes and failures their counted chances."""
    sampled = made.mean(axis=(0, 1))
    with np.errstate(all="ignore"):
        weights = np.where(made, chances / sampled, (1 - chances) / (1 - sampled))
    return np.where((sampled > 0) & (sampled < 1), weights, 1.0)


def measure(
    view: SeatView,
    rollouts: Rollouts,
    rules: GameRules | None = None,
    exact: tuple[np.ndarray, np.ndarray] | None = None,
) -> Measures:
    """Average each chain. `exact` are each move's expected score and chance, if they are known."""
    own = rollouts.scores[..., view.position] / POINT
    margin = own - (rollouts.scores.sum(axis=-1) / POINT - own) / (view.players - 1)
    weights = _weights_for(rollouts.made, exact[1]) if exact else 1.0
    each = rollouts.made, own, margin, _wins(view, rollouts.scores, rules)
    means = Measures(*((values * weights).mean(axis=1) for values in each))
    if exact:
        means.score[:], means.chance[:] = exact
    return means


def _worth(view: SeatView, moves: list[int], means: Measures, aim: str) -> np.ndarray:
    if aim != "win":
        return means.score if aim == "points" else means.margin
    # The margin settles a game that is decided, but never buys a last chance or a sure win.
    worth = means.win + means.margin * POINT * margin_weight(view.table_.match)
    if not view.rounds_left:
        wins, reasons = means.win.mean(axis=0), adviser_for(view).reasons()
        is_sure = [bool(reasons.wins_game(move)) for move in moves]
        worth += np.sum([wins > 0, wins > 1 - ROUNDING, is_sure], axis=0)
    return np.asarray(worth)


def _best(
    position: Position, moves: list[int], worth: np.ndarray, order: list[int], goal: str, seed: int
) -> int:
    """Return the number of the move to advise, given all in their order of worth."""
    view, game = position.view, game_at(position.rounds)
    sensible = [n for n in order if options_of(view) >> moves[n] & 1] or order
    # Such a move as a bid under the sure tricks must prove that it gains.
    if sample_mean(worth[:, order[0]] - worth[:, sensible[0]]).low > ROUNDING:
        return order[0]
    tied = [n for n in sensible if np.abs(worth[:, n] - worth[:, sensible[0]]).max() < ROUNDING]
    if len(tied) == 1:
        return tied[0]
    # Of moves that come to the same, the safest is the best against rivals who may play any card.
    anyone = [[(built_in("random"), 1.0)]]
    searcher = searching_policy(game, rollout_bot(game, None, goal), anyone, goal, TIE_SAMPLES)
    scores = play_out(
        position, searcher, TIE_SAMPLES, seed, 1, as_set(moves[n] for n in tied)
    ).scores
    totals = dict(zip(sorted(tied), scores[..., view.position].sum(axis=(0, 1)), strict=True))
    return max(tied, key=totals.__getitem__)


def _carried_over(option: Option, was_best: Option, now: Option) -> Option:
    """Keep a dropped move as far behind the earlier look's best as that look put it.

    `now` is that best move's new figures. They carry other luck than the dropped move's do.
    """
    figures = {}
    for name in ("margin", "win", "loss", "win_loss"):
        shift = getattr(now, name) - getattr(was_best, name)
        for field in (name, *end_names(name)):
            moved = getattr(option, field) + shift
            figures[field] = float(np.clip(moved, 0, 1)) if name == "win" else moved
    return option._replace(**figures)  # type: ignore[arg-type]


def _with_dropped(later: OptionEstimates, earlier: OptionEstimates) -> OptionEstimates:
    """Fill in the moves that a race dropped, from the look before."""
    raced = {option.move: option for option in later.options}
    was_best = next(option for option in earlier.options if option.best)
    options = [
        raced.get(option.move) or _carried_over(option, was_best, raced[was_best.move])
        for option in earlier.options
    ]
    return later._replace(options=options, endings=earlier.endings | later.endings)


def weigh_options(
    position: Position,
    searcher: CompiledPolicy,
    samples: int,
    seed: int,
    threads: int | None,
    may_count: bool,
    rules: GameRules | None,
    race: Race | None = None,
) -> OptionEstimates:
    """Weigh every legal move. `may_count` allows a game's exact answer, where it has one.

    In a `race` only its moves are played out again, which must include the earlier best.
    """
    view, goal = position.view, int(searcher.settings[0].goal)
    adviser, is_lone = adviser_for(view), not has_standings(view.table_.match)
    exact = adviser.exact_outcomes(position) if may_count else None
    moves = members(race.moves if race and not exact else view.legal)
    rollouts = play_out(position, searcher, samples, seed, threads, as_set(moves))
    means, worlds = measure(view, rollouts, rules, exact), rollouts.made[..., 0].size
    aim = "points" if goal == OWN_POINTS or (exact and is_lone) else "margin" if is_lone else "win"

    worth = _worth(view, moves, means, aim)
    order = sorted(range(len(moves)), key=lambda n: (-worth[:, n].mean(), rank_of(moves[n])))
    best = _best(position, moves, worth, order, GOALS[goal], seed)
    scores = rollouts.scores.swapaxes(0, 2)
    equals = [n for n in order if n != best and np.array_equal(scores[n], scores[best])]
    # An equal card explains nothing, and the bid that needs explaining is the one that scores most.
    others = [n for n in order if n != best]
    others.sort(key=lambda n: -means.score[:, n].mean() if view.bidding else n in equals)

    def loss(values: np.ndarray) -> Estimate:
        return sample_mean(values[:, [best]] - values)

    # Where the chains all agree, an outcome may yet have been too rare to be seen.
    rarity = 0.0 if exact else min(ALIKE_WORLDS * len(worth) / worlds, 1.0)
    least, most = np.array([adviser.score_limits(move) for move in moves]).T
    chance = game_mean(means.chance, is_rate=True, span=rarity, fewest=2)
    score = np.clip(game_mean(means.score, span=rarity * (most - least), fewest=2), least, most)
    is_best = np.arange(len(moves)) == best
    columns = [
        moves, *chance, *score, *loss(means.score if aim == "points" else means.margin), is_best,
        *sample_mean(means.margin), *np.clip(sample_mean(means.win), 0, 1), *loss(means.win),
        (loss(worth).low <= 0) & ~is_best,
    ]  # fmt: skip
    options = list(map(Option._make, zip(*(np.asarray(c).tolist() for c in columns), strict=True)))
    endings = {
        move: {name: field[:, number] for name, field in rollouts.endings.items()}
        for number, move in enumerate(moves)
    }
    weighed = OptionEstimates(
        options if view.bidding else options[::-1], aim, worlds, bool(exact),
        moves[others[0]] if others else None, [moves[n] for n in equals], endings,
    )  # fmt: skip
    return _with_dropped(weighed, race.earlier) if race else weighed
