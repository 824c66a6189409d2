"""Search: trying each move in sampled worlds, and playing the round out with a policy in each seat.

A world is one way in which the hidden cards may lie. `master` races the options against its own
policy's choice, and advice plays out every one. A game may register its own version of each generic
step here, by its view's class.
"""

import math
from typing import Any

import numpy as np

from ohio_lab.bots.winning import payoff
from ohio_lab.cards.streams import draw
from ohio_lab.compiler.bits import count, first_bit, unsigned
from ohio_lab.compiler.generics import generic
from ohio_lab.compiler.jit import Record, inline, jit, kernel
from ohio_lab.compiler.memory import copy_record, record_maker, record_maker_for, record_reader
from ohio_lab.core.match import MAX_PLAYERS
from ohio_lab.core.steps import apply_move, is_over, score, view_of, whole_numbers
from ohio_lab.core.view import SEAT, ask, is_legal
from ohio_lab.core.worlds import WORLD, deal_world

SAMPLES = 400
MAX_MODELS = 3
USUAL_RIVALS = {"novice": 0.15, "counter": 0.25, "expert": 0.6}  # the quickest to ask come first
LATE_TRICKS = 3  # with no more left, search does not count on a rival's error in the last two

# One way in which a player may play: a policy and, if that is a network, the settings that say how
# likely it finds any move.
MODEL = np.dtype([("seat", SEAT), ("judge", "i8"), ("prior", "f8")])
# The searcher's own policy, and the models of each rival, by the seats after the searcher.
SETTINGS = np.dtype(
    [
        *whole_numbers("samples", "goal", "late_tricks"),
        ("own", MODEL),
        ("rivals", MODEL, (MAX_PLAYERS, MAX_MODELS)),
    ]
)
settings_at = record_reader(SETTINGS)

# By a view's class: the game's `DEAL`, and what it keeps while it samples worlds.
WORKSPACES: dict[type, tuple[np.dtype, np.dtype]] = {}


def _search_dtype(view: type) -> np.dtype:
    deal, belief = WORKSPACES[view]
    deals = [("deal", deal), ("trial", deal), ("second_thought", deal), ("belief", belief)]
    return np.dtype([*deals, ("world", WORLD), ("seats", SEAT, (MAX_PLAYERS,))])


new_search = record_maker_for(_search_dtype)


def searchable(view: type, deal: np.dtype, belief: np.dtype = WORLD) -> None:
    """Let search be used on a game's views. `belief` is for its own `lay_out` to work in."""
    WORKSPACES[view] = deal, belief


@generic
def options_of(view: Any) -> int:
    """Return the set of legal moves that are worth trying."""
    return int(view.legal)


@generic
def contenders(view: Any, own: Record) -> int:
    """Return the options that could plausibly beat the choice of the searcher's `own` model."""
    return int(options_of(view))


@generic
def distinct_moves(view: Any) -> int:
    """Return the legal moves, less any that plays just as the next lower one does."""
    return int(view.legal)


@generic
def succeeds(view: Any, table: Record) -> bool:
    """Say whether the viewer met the round's aim, given the table at its end."""
    own = best = score(view.round_, table, view.position)
    for position in range(view.players):
        best = max(best, score(view.round_, table, position))
    return own == best


@generic
def solved_move(view: Any, goal: int) -> int:
    """Return the best move if it can be counted exactly, and otherwise -1."""
    return -1


@generic
def effort(view: Any) -> float:
    """Return how many times the usual number of worlds `master` should try here."""
    return 1.0


@inline
def take_world(view: Any, settings: Record, search: Record) -> None:
    """Make `search.deal` the position in `view`, with the hands of `search.world`."""
    copy_record(search.deal.table, view.table_)
    for position in range(view.players):
        after = (position - view.position) % view.players
        search.deal.hands[position] = search.world.hands[position] if after else view.hand
        model = settings.rivals[after, search.world.models[position]] if after else settings.own
        copy_record(search.seats[position], model.seat)


@inline
def draw_models(view: Any, settings: Record, world: Record) -> None:
    """Give each rival one of their models, by its prior alone."""
    for after in range(1, view.players):
        model, chance = 0, view.random() if settings.rivals[after, 1].prior else 0.0
        while model < MAX_MODELS - 1 and chance >= settings.rivals[after, model].prior:
            chance -= settings.rivals[after, model].prior
            model += 1
        world.models[(view.position + after) % view.players] = model


@generic
def lay_out(view: Any, settings: Record, search: Record, number: int) -> None:
    """Draw a chain's world `number` into `search.deal` and `search.seats`. 0 starts a chain."""
    deal_world(view, search.world)
    draw_models(view, settings, search.world)
    take_world(view, settings, search)


@jit
def roll_out(round: Record, deal: Record, trial: Record, seats: np.ndarray, move: int) -> None:
    """Copy `deal` to `trial`, make `move` there, and let `seats` play the round to its end."""
    copy_record(trial, deal)
    apply_move(round, trial, move)
    while not is_over(trial.table):
        view = view_of(round, trial)
        move = ask(seats[unsigned(trial.table.turn)], view)
        if not is_legal(view, move):
            raise ValueError("a bot made an illegal move in a sampled deal")
        apply_move(round, trial, move)


@jit
def _roll_out_endgame(view: Any, search: Record, move: int) -> None:
    """As `roll_out`, but in the last two tricks a rival plays whichever card scores more."""
    round, trial, spare = view.round_, search.trial, search.second_thought
    copy_record(trial, search.deal)
    apply_move(round, trial, move)
    while not is_over(trial.table):
        theirs = view_of(round, trial)
        move = ask(search.seats[theirs.position], theirs)
        if theirs.position != view.position and theirs.tricks_left == count(theirs.legal) == 2:
            other = first_bit(theirs.legal & ~(1 << move))
            roll_out(round, trial, spare, search.seats, move)
            usual = score(round, spare.table, theirs.position)
            roll_out(round, trial, spare, search.seats, other)
            move = other if score(round, spare.table, theirs.position) > usual else move
        apply_move(round, trial, move)


@jit
def try_move(view: Any, settings: Record, search: Record, move: int) -> None:
    if view.tricks_left <= settings.late_tricks and not view.bidding:
        _roll_out_endgame(view, search, move)
    else:
        roll_out(view.round_, search.deal, search.trial, search.seats, move)


@jit
def next_world(view: Any, settings: Record, search: Record, number: int, stream: int) -> None:
    lay_out(view, settings, search, number)
    search.deal.table.bots_stream = stream


WORLDS_A_CHAIN, WORLDS_A_HEAT = 64, 16  # options drop out of the race after each heat
CERTAINTY = 0.7  # standard errors by which an option must lead to overrule expert
HOPE = 1.2  # an option races on while this many standard errors could put it ahead

# By move: the sum of its gains over expert's choice, and of their squares.
RACE = np.dtype([("gains", "f8", (64,)), ("squares", "f8", (64,))])
_new_race = record_maker(RACE)


@inline
def _gain(race: Record, option: int, worlds: int, errors: float) -> float:
    """Return an option's mean gain, moved by a number of standard errors."""
    mean = race.gains[option] / worlds
    return mean + errors * math.sqrt(max(race.squares[option] / worlds - mean**2, 0.0) / worlds)


@inline
def _leader(race: Record, rivals: int, usual: int, worlds: int) -> tuple[int, float]:
    best, best_gain = usual, 0.0
    for option in range(64):
        gain = _gain(race, option, worlds, -CERTAINTY)
        if rivals >> option & 1 and gain > best_gain:
            best, best_gain = option, gain
    return best, best_gain


@inline
def _still_hopeful(race: Record, rivals: int, usual: int, worlds: int) -> int:
    _, lead = _leader(race, rivals, usual, worlds)
    for option in range(64):
        # Having never differed is no proof of being the same, until a whole chain agrees.
        is_untested = race.squares[option] == 0 and worlds < WORLDS_A_CHAIN
        if not is_untested and _gain(race, option, worlds, HOPE) <= lead:
            rivals &= ~(1 << option)
    return rivals


@inline
def _outcome(view: Any, settings: Record, search: Record, move: int) -> float:
    try_move(view, settings, search, move)
    return payoff(view.round_, search.trial.table, view.position, settings.goal)


@kernel
def master_move(view: Any, address: int) -> int:
    """Race the options against the usual move. One that falls clearly behind drops out."""
    settings = settings_at(address)
    solved = solved_move(view, settings.goal)
    if solved >= 0:
        return solved
    search, race = new_search(view), _new_race()
    usual, most_worlds = ask(settings.own.seat, view), settings.samples * effort(view)
    rivals, worlds, trials = contenders(view, settings.own) & ~(1 << usual), 0, 0
    # The cap on trials bounds the time of a move with many close options.
    while rivals and worlds < most_worlds and trials < 4 * most_worlds:
        stream = draw(view.table_.bots_stream, worlds)
        next_world(view, settings, search, worlds % WORLDS_A_CHAIN, stream)
        par, untried = _outcome(view, settings, search, usual), rivals
        while untried:
            option = first_bit(untried)
            untried &= untried - 1
            gain = _outcome(view, settings, search, option) - par
            race.gains[option] += gain
            race.squares[option] += gain * gain
        worlds += 1
        trials += count(rivals) + 1
        if worlds % WORLDS_A_HEAT == 0 and worlds > WORLDS_A_HEAT:
            rivals = _still_hopeful(race, rivals, usual, worlds)
    return _leader(race, rivals, usual, worlds)[0]
