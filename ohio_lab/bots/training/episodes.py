"""Playing the matches that a network learns from, against a mixed population.

One seat of each match is the learner. In a round that is sampled, its options at each decision are
played out on the same hidden cards, so the differences between them carry little luck. The more
that a round could change who wins, the likelier it is to be sampled.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ohio_lab.bots.network import Inputs, Rating
from ohio_lab.bots.search import roll_out
from ohio_lab.bots.training.gradients import MAX_EFFECT, TrainingBatch
from ohio_lab.bots.winning import WIN, approx_exp, payoff, stake_in_round, usual_stake
from ohio_lab.cards.streams import draw, scale_to_fraction
from ohio_lab.compiler.bits import count, nth_bit
from ohio_lab.compiler.generics import generic
from ohio_lab.compiler.jit import Record, inline, jit, kernel
from ohio_lab.compiler.vectors import Vector, rows_of, store
from ohio_lab.core.deals import shuffle, start_play
from ohio_lab.core.match import MAX_PLAYERS, begin_match, first_seat, next_round, seat_at
from ohio_lab.core.steps import apply_move, is_over, note_habits, score, view_of, whole_numbers
from ohio_lab.core.view import SeatView, ask

# A match to learn from: where its rounds start and end among all rounds, whether each is played as
# a lone round, and by seat a place in the population. The learner is in seat 0.
EPISODE = np.dtype(
    [
        *whole_numbers("start", "end", "is_lone", "notes_habits", "goal"),
        ("bots", "i8", (MAX_PLAYERS,)),
    ]
)
USUAL_SAMPLED, LEAST_SAMPLED = 0.5, 0.18  # of rounds: with the usual stake, and with none
MAX_EMPHASIS = 3.0
# A card is sure to be tried within `NEAR` of the usual one in log-odds, and then ever less likely.
NEAR, TRYING_FALLS, LEAST_TRIED = 1.5, 0.7, 0.03
# A last round is where a slip costs most, so a short one is dealt again from the same standings.
ENDING_TRICKS, MOST_ENDINGS = 24, 6

Batches = tuple[TrainingBatch, ...]  # one for each of a game's networks, in order


class Practice(NamedTuple):
    """A round that the learner is playing. `trial` is room for its rollouts."""

    round: Record
    deal: Record
    trial: Record
    seats: np.ndarray
    goal: int
    stake: float  # the worth to the learner of one standard deviation of this round's score
    is_sampled: bool


@generic
def vary_deal(round: Record, deal: Record, learner: int, stream: int) -> None:
    """Now and then, redeal some cards to give hands that a shuffle seldom does."""


@generic
def rivals_move(view: SeatView, usual: int) -> int:
    """Return a rival's move: the usual one, or now and then one that their policy seldom makes."""
    return usual


@generic
def collect_samples(
    view: SeatView, practice: Practice, batches: Batches, outcome: float
) -> tuple[int, float]:
    """Add the learner's decision to its networks' batches.

    Return the move to make, and the outcome to which it leads if that is known, or else NaN. The
    next call in this round is given that `outcome`, which can save it a rollout.
    """
    raise NotImplementedError


@inline
def has_room(batch: TrainingBatch, options: int) -> bool:
    """Say whether a choice between a set of options can be kept."""
    room = len(batch.options) - batch.filled[1]
    return batch.filled[0] < len(batch.sizes) and 1 < count(options) <= room


@inline
def row_of(batch: TrainingBatch, number: int) -> int:
    """Return the row of one option, in the decision that is to be kept next."""
    return batch.filled[1] + number


@jit
def try_option(practice: Practice, option: int) -> float:
    """Play an option out in `practice.trial`, and return what the end is worth."""
    roll_out(practice.round, practice.deal, practice.trial, practice.seats, option)
    return payoff(practice.round, practice.trial.table, practice.deal.table.turn, practice.goal)


@inline
def _as_given(inputs: Vector) -> Vector:
    return inputs


def recorder(
    inputs: Inputs, encode: Callable[..., Vector] = _as_given
) -> Callable[[TrainingBatch, object, int], None]:
    """Return a function that keeps a decision, whose outcomes have just been written."""
    suit_inputs, state_inputs, option_inputs = inputs

    @jit
    def record(batch: TrainingBatch, known: object, options: int) -> None:
        decision, row = batch.filled[0], batch.filled[1]
        for suit in range(4):
            store(batch.suits[decision, suit], encode(suit_inputs(known, suit)))
        store(batch.states[decision], encode(state_inputs(known)))
        for number in range(count(options)):
            option = nth_bit(options, number)
            store(batch.options[row + number], encode(option_inputs(known, option)))
        batch.sizes[decision] = count(options)
        batch.filled[0], batch.filled[1] = decision + 1, row + count(options)

    return record


def card_sampler(inputs: Inputs, rate: Callable[..., Rating]) -> Callable[..., float]:
    """Return a function that tries some cards, and keeps the decision if it mattered.

    A card that the network rates far under the `usual` one teaches it little. So such a card is
    seldom tried, and counts for that much more when it is. `whole` is the worth that counts as a
    reward of 1. The function returns the outcome of the usual card, or NaN if that was not needed.
    """
    record = recorder(inputs)

    @jit
    def sample(
        practice: Practice, batch: TrainingBatch, settings: Record, view: SeatView, known: object,
        options: int, usual: int, outcome: float, whole: float, emphasis: float,
    ) -> float:  # fmt: skip
        tried, matters = 0, False
        emphasis *= min(math.sqrt(whole / practice.stake / 2), MAX_EMPHASIS)
        par = rate(settings, view, 1 << usual, usual, 0)[1]
        for number in range(count(options)):
            card, gain, chance = nth_bit(options, number), 0.0, 1.0
            if card != usual:
                shortfall = max(par - rate(settings, view, 1 << card, card, 0)[1] - NEAR, 0.0)
                chance = max(approx_exp(-TRYING_FALLS * shortfall), LEAST_TRIED)
                if view.random() >= chance:
                    continue
                outcome = try_option(practice, usual) if np.isnan(outcome) else outcome
                gain = (try_option(practice, card) - outcome) / whole
            row = batch.outcomes[row_of(batch, count(tried))]
            row[0], row[1], row[2] = min(max(gain, -MAX_EFFECT), MAX_EFFECT), emphasis, chance
            tried, matters = tried | 1 << card, matters | (gain != 0)
        if matters:
            record(batch, known, tried)
        return outcome

    return sample


def distiller(
    fields: Inputs, rate_fully: Callable[..., Rating], unit: float = 1.0
) -> Callable[..., None]:
    """Return a function that keeps a decision for a quick network, with the full one's worths."""
    record = recorder(fields, rows_of)

    @jit
    def distil(
        batch: TrainingBatch, settings: Record, view: SeatView, known: object, options: int
    ) -> None:
        if has_room(batch, options):
            for number in range(count(options)):
                option = nth_bit(options, number)
                worth = rate_fully(settings, view, 1 << option, option, 0)[1]
                batch.outcomes[row_of(batch, number), 0] = worth / unit
            record(batch, known, options)

    return distil


@kernel
def play_episodes(
    episodes: np.ndarray, rounds: np.ndarray, population: np.ndarray, stream: int,
    deals: np.ndarray, seats: np.ndarray, batches: Batches,
) -> None:  # fmt: skip
    """Fill `batches`. Two `deals` and the `seats` are room to work in."""
    deal, match = deals[0], deals[0].table.match
    for number, episode in enumerate(episodes):
        schedule = rounds[episode.start : episode.end]
        endings = 1 if episode.is_lone else min(ENDING_TRICKS // schedule[-1].cards, MOST_ENDINGS)
        for turn in range(len(schedule) - 1 + endings):
            index = min(turn, len(schedule) - 1)
            round = schedule[index]
            if index == 0 or episode.is_lone:
                begin_match(match, schedule[index : index + 1] if episode.is_lone else schedule)
            elif turn == index:
                next_round(match, schedule)
            first = first_seat(number, index, round.players)
            learner, luck = -first % round.players, draw(draw(stream, number), turn)
            for position in range(round.players):
                seats[position] = population[episode.bots[seat_at(first, position, round.players)]]
            shuffle(round, deal, draw(luck, 0))
            vary_deal(round, deal, learner, draw(luck, 1))
            start_play(round, deal, draw(luck, 2))
            stake = stake_in_round(round, match, learner, episode.goal)
            share = USUAL_SAMPLED * (stake / usual_stake(match, WIN) if episode.goal == WIN else 1)
            is_sampled = scale_to_fraction(draw(luck, 3)) < max(share, LEAST_SAMPLED)
            practice = Practice(round, deal, deals[1], seats, episode.goal, stake, is_sampled)
            outcome = np.nan
            while not is_over(deal.table):
                view = view_of(round, deal)
                if view.position == learner:
                    move, outcome = collect_samples(view, practice, batches, outcome)
                else:
                    move = rivals_move(view, ask(seats[view.position], view))
                apply_move(round, deal, move)
            if episode.notes_habits and match.rounds_left:
                note_habits(round, deal.table, match)
            for position in range(round.players if match.rounds_left else 0):
                match.totals[position] += score(round, deal.table, position)
