"""Playing the matches that a network learns from, against a mixed population.

One seat of each match is the learner. At each of its decisions, its options are played out on the
same hidden cards, so the differences between them carry little luck.
"""

from typing import Any

import numpy as np

from ohio_lab.bots.training.gradients import TrainingBatch
from ohio_lab.cards.streams import draw
from ohio_lab.compiler.generics import generic
from ohio_lab.compiler.jit import Record, inline, kernel
from ohio_lab.core.deals import shuffle, start_play
from ohio_lab.core.match import MAX_PLAYERS, begin_match, first_seat, next_round, seat_at
from ohio_lab.core.steps import apply_move, is_over, score, view_of, whole_numbers
from ohio_lab.core.view import ask

# A match to learn from: where its rounds start and end among all rounds, whether each is played as
# a lone round, and by seat a place in the population. The learner is in seat 0.
EPISODE = np.dtype([*whole_numbers("start", "end", "is_lone"), ("bots", "i8", (MAX_PLAYERS,))])


@generic
def vary_deal(round: Record, deal: Record, learner: int, stream: int) -> None:
    """Now and then, redeal some cards to give hands that a shuffle seldom does."""


@generic
def rivals_move(view: Any, usual: int) -> int:
    """Return a rival's move: the usual one, or now and then one that their policy seldom makes."""
    return usual


@generic
def collect_samples(
    round: Record, deal: Record, trial: Record, seats: np.ndarray, batches: Any, outcome: float
) -> tuple[int, float]:
    """Try the learner's options, and add them to its network's batch.

    Return the move to make, and the outcome to which it leads if that is known, or else NaN. The
    next call in this round is given that `outcome`, which can save it a rollout.
    """
    raise NotImplementedError


@inline
def has_room(batch: TrainingBatch, options: int) -> bool:
    return batch.filled[0] < len(batch.sizes) and batch.filled[1] + options <= len(batch.options)


@inline
def keep_decision(batch: TrainingBatch, options: int) -> None:
    """Keep the decision whose inputs and outcomes have just been written."""
    batch.sizes[batch.filled[0]] = options
    batch.filled[0] += 1
    batch.filled[1] += options


@kernel
def play_episodes(
    episodes: np.ndarray, rounds: np.ndarray, population: np.ndarray, stream: int,
    deals: np.ndarray, seats: np.ndarray, batches: Any,
) -> None:  # fmt: skip
    """Fill `batches`, one for each network. Two `deals` and the `seats` are room to work in."""
    deal, trial, match = deals[0], deals[1], deals[0].table.match
    for number, episode in enumerate(episodes):
        schedule = rounds[episode.start : episode.end]
        for index, round in enumerate(schedule):
            if index == 0 or episode.is_lone:
                begin_match(match, schedule[index : index + 1] if episode.is_lone else schedule)
            else:
                next_round(match, schedule)
            first = first_seat(number, index, round.players)
            learner, luck = -first % round.players, draw(draw(stream, number), index)
            for position in range(round.players):
                seats[position] = population[episode.bots[seat_at(first, position, round.players)]]
            shuffle(round, deal, draw(luck, 0))
            vary_deal(round, deal, learner, draw(luck, 1))
            start_play(round, deal, draw(luck, 2))
            outcome = np.nan
            while not is_over(deal.table):
                view = view_of(round, deal)
                if view.position == learner:
                    move, outcome = collect_samples(round, deal, trial, seats, batches, outcome)
                else:
                    move = rivals_move(view, ask(seats[view.position], view))
                apply_move(round, deal, move)
            for position in range(round.players):
                match.totals[position] += score(round, deal.table, position)
