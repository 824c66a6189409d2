"""Drawing worlds from the posterior, and playing moves out in them.

A world is one way in which the hidden cards may lie, with a model for each rival. A Metropolis
chain trades cards between the hidden hands, and keeps a trade by how it changes the likelihood of
the moves seen (`evidence.py`), summed over each rival's models. Earlier rounds, whose cards are all
known, give the prior over those models. `master` and advice share the one compiled `play_world`.
"""

from functools import cache
from typing import cast

import numpy as np

from ohio_lab.bots.evidence import MODEL, history_dtype, likelihood, retrace
from ohio_lab.bots.search import DEALS, roll_out
from ohio_lab.cards.streams import draw
from ohio_lab.compiler.bits import count, first_bit, nth_bit
from ohio_lab.compiler.generics import generic
from ohio_lab.compiler.jit import Record, inline, jit, kernel
from ohio_lab.compiler.memory import copy_record, record_like, record_maker_for
from ohio_lab.core.match import MAX_PLAYERS
from ohio_lab.core.steps import whole_numbers
from ohio_lab.core.view import SEAT, SeatView
from ohio_lab.core.worlds import STOCK, WORLD, cards_held, deal_world, may_hold

MAX_MODELS = 5
ROUNDS_RECALLED = 6
NO_CARDS = cast(int, np.int64(0))  # for a plain 0, numba would compile the callee again
# A model is dropped under these shares of the belief: while rounds are recalled, and after all.
NEGLIGIBLE, UNLIKELY = 0.005, 0.1

SETTINGS = np.dtype(
    [
        *whole_numbers("samples", "goal"),
        ("play_world", "i8"),  # the address of that kernel
        # The chain's steps for each hidden card: before its first world, and between worlds.
        ("burn_in", "f8"),
        ("thinning", "f8"),
        ("usual", SEAT),
        ("models", MODEL, (MAX_PLAYERS, MAX_MODELS)),  # by seat, from the searcher's own
    ]
)


@cache
def search_dtype(view: type) -> np.dtype:
    """Return the record in which one decision is searched."""
    deal = DEALS[view]
    return np.dtype(
        [
            *whole_numbers("is_prepared", "moves_seen", "hidden", "any_voids", "has_odds"),
            ("care", "f8"),  # a chain takes steps for each move seen as for so many hidden cards
            ("odds", "f4", (MAX_PLAYERS, 64)),  # of each player holding each card, up to 1
            ("models", MODEL, (MAX_PLAYERS, MAX_MODELS)),  # by position
            ("history", history_dtype(deal)),
            ("world", WORLD),
            ("proposal", WORLD),
            ("deal", deal),
            ("seats", SEAT, (MAX_PLAYERS,)),
            ("endings", deal, (64,)),  # by move
        ]
    )


new_search = record_maker_for(search_dtype)


@inline
def _recall(view: SeatView, search: Record, back: int, least: float) -> None:
    """Weigh the rivals' models by the round that was `back` rounds ago."""
    match = view.table_.match
    round = record_like(view.round_, match.past_rounds, match.index - back)
    retrace(round, record_like(view.table_, match.past_tables, match.index - back), search.history)
    for position in range(view.players):
        then, total, kept = (position + back) % view.players, 0.0, 0.0
        for number in range(MAX_MODELS):
            model = search.models[position, number]
            if 0 < model.prior < 1:
                model.prior *= likelihood(model, round, search.history, then, NO_CARDS, 0.0)
            total += model.prior
        for number in range(MAX_MODELS):
            model = search.models[position, number]
            model.prior *= model.prior > least * total
            kept += model.prior
        for number in range(MAX_MODELS):
            search.models[position, number].prior /= kept


@inline
def _pool_networks(models: np.ndarray) -> None:
    """Let the likeliest network read this round for them all, since they would read it alike."""
    reader, pooled = 0, 0.0
    for number in range(MAX_MODELS):
        model = models[number]
        model.weight = 0.0 if model.is_network else model.prior
        if model.is_network:
            reader = number if not pooled or model.prior > models[reader].prior else reader
            pooled += model.prior
    models[reader].weight += pooled


@inline
def _prepare(view: SeatView, settings: Record, search: Record) -> None:
    """Note what every world of this decision shares."""
    for position in range(view.players):
        search.hidden += cards_held(view, position)
        search.any_voids |= view.table_.voids[position]
        for number in range(MAX_MODELS):
            after = (position - view.position) % view.players
            copy_record(search.models[position, number], settings.models[after, number])
    match = view.table_.match
    rounds = min(match.index, ROUNDS_RECALLED) if match.past_tables else 0
    for back in range(1, rounds + 1):
        _recall(view, search, back, UNLIKELY if back == ROUNDS_RECALLED else NEGLIGIBLE)
    for position in range(view.players):
        _pool_networks(search.models[position])
    search.is_prepared, search.moves_seen = 1, retrace(view.round_, view.table_, search.history)
    search.history.turns[view.position] = 0


@jit
def _weigh_hand(
    view: SeatView, search: Record, world: Record, position: int, needed: float
) -> None:
    """Note a hand's likelihood over all its holder's models, and draw one of them by its part.

    The likelihood need be right only if it reaches `needed`.
    """
    hand, total, untried, odds = world.hands[position], 0.0, 1.0, 1.0
    cards = hand if search.has_odds else 0
    while cards:
        odds *= search.odds[position, first_bit(cards)]
        cards &= cards - 1
    needed /= odds
    for number in range(MAX_MODELS):
        model = search.models[position, number]
        if model.weight:
            untried -= model.weight
            least = max(needed - total - untried, NEGLIGIBLE * max(needed, total)) / model.weight
            part = likelihood(model, view.round_, search.history, position, hand, least)
            total += model.weight * part
            if view.random() * total < model.weight * part:
                world.models[position] = number
    world.likelihoods[position] = total * odds


@jit
def draw_models(view: SeatView, search: Record) -> None:
    """Give each rival one of their models, by the earlier rounds alone."""
    for position in range(view.players):
        total = 0.0
        for number in range(MAX_MODELS):
            total += search.models[position, number].weight
            if view.random() * total < search.models[position, number].weight:
                search.world.models[position] = number


@inline
def _model_to_play(view: SeatView, models: np.ndarray, number: int) -> int:
    """Return a world's model, or for the reader of a pool any one of the pool, by its prior."""
    chosen, total = number, 0.0
    for other in range(MAX_MODELS if models[number].weight > models[number].prior else 0):
        prior = models[other].prior * models[other].is_network
        total += prior
        chosen = other if view.random() * total < prior else chosen
    return chosen


@inline
def _holder_of(view: SeatView, world: Record, bit: int) -> int:
    for position in range(view.players):
        if world.hands[position] & bit:
            return position
    return STOCK


@jit
def any_of(view: SeatView, cards: int) -> int:
    """Return a set of one card, drawn from `cards`."""
    return 1 << nth_bit(cards, view.random_below(count(cards)))


@inline
def _propose(view: SeatView, search: Record) -> int:
    """Pass a few cards round in a ring. Return the set of players changed, or 0 if it cannot be."""
    world, proposal = search.world, search.proposal
    # Between hands with voids, some worlds can be reached only by rings of three or four.
    ring = 2 + max(0, int(8 * view.random()) - 5) if search.any_voids else 2
    copy_record(proposal, world)
    first = bit = any_of(view, view.unseen & ~world.hands[STOCK])
    others, changed = view.unseen ^ first, 0
    if count(others) < ring - 1:
        return 0
    for link in range(1, ring + 1):
        following = first if link == ring else any_of(view, others)
        others &= ~following
        giver, taker = _holder_of(view, world, bit), _holder_of(view, world, following)
        if giver == taker or bit & may_hold(view, taker) == 0:
            return 0
        proposal.hands[giver] ^= bit
        proposal.hands[taker] ^= bit
        changed |= 1 << taker
        bit = following
    return changed & ~(1 << STOCK)


@inline
def _step(view: SeatView, search: Record) -> None:
    """Take one Metropolis step."""
    changed, needed = _propose(view, search), view.random()
    if not changed:
        return
    for position in range(view.players):
        needed *= search.world.likelihoods[position] if changed >> position & 1 else 1.0
    while changed and needed < 1:
        position = first_bit(changed)
        changed &= changed - 1
        _weigh_hand(view, search, search.proposal, position, needed)
        needed /= search.proposal.likelihoods[position]
    if needed < 1:
        copy_record(search.world, search.proposal)


@generic
def first_world(view: SeatView, search: Record) -> None:
    """Deal the hands of `search.world`. A game may note any `odds` that it has, first."""
    deal_world(view, search.world)


@jit
def follow_chain(view: SeatView, settings: Record, search: Record, number: int) -> None:
    """Make `search.world` a chain's world `number`. 0 starts a chain."""
    if number == 0 or not search.moves_seen:
        first_world(view, search)
        for position in range(view.players):
            _weigh_hand(view, search, search.world, position, 0.0)
    if search.moves_seen and search.hidden:
        size = search.hidden + 8 + search.care * search.moves_seen
        for _ in range(int(size * (settings.thinning if number else settings.burn_in))):
            _step(view, search)


@jit
def take_world(view: SeatView, search: Record) -> None:
    """Make `search.deal` the position in `view`, with the hands and models of `search.world`."""
    copy_record(search.deal.table, view.table_)
    for position in range(view.players):
        search.deal.hands[position] = search.world.hands[position]
        number = _model_to_play(view, search.models[position], search.world.models[position])
        copy_record(search.seats[position], search.models[position, number].seat)
    search.deal.hands[view.position] |= view.hand


@generic
def lay_out(view: SeatView, settings: Record, search: Record, number: int) -> None:
    """Draw a chain's world `number` into `search.deal` and `search.seats`."""
    follow_chain(view, settings, search, number)
    take_world(view, search)


@kernel
def play_world(view: SeatView, settings: Record, search: Record, number: int, moves: int) -> int:
    """Draw a chain's world `number`, and play each of a set of moves out into `search.endings`."""
    if not search.is_prepared:
        _prepare(view, settings, search)
    lay_out(view, settings, search, number)
    search.deal.table.bots_stream = draw(view.table_.bots_stream, view.table_.draws)
    while moves:
        move = first_bit(moves)
        moves &= moves - 1
        roll_out(view.round_, search.deal, search.endings[move], search.seats, move)
    return 0
