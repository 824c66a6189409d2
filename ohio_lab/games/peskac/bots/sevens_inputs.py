"""What the Sevens network is told. The order of each tuple is part of the weights format."""

from ohio_lab.cards.sets import suit_cards, suit_of
from ohio_lab.compiler.bits import count
from ohio_lab.compiler.jit import inline
from ohio_lab.compiler.vectors import Vector, vector
from ohio_lab.games.peskac.bots.runs import (
    DOWN,
    UP,
    along,
    blocked,
    from_seven,
    place_in_run,
    run_of,
    waits,
)
from ohio_lab.games.peskac.bots.standings import Situation, threat_of
from ohio_lab.games.peskac.rules.dtypes import ACE_HIGH, ACE_LOW, PLAYERS
from ohio_lab.games.peskac.rules.sevens import SEVENS, neighbour
from ohio_lab.games.peskac.rules.view import PeskacView

SIZES = (40, 42, 38)  # the inputs for a suit, the state and a card


@inline
def _run_features(view: PeskacView, suit: int, way: int) -> tuple[float, ...]:
    run, laid = run_of(view, suit, way), count(along(view, view.played, suit, way))
    ahead, needed = run.mine >> laid, waits(run.mine, run.theirs)
    given = along(view, view.given, suit, way)
    return (
        ahead & 1 != 0, ahead & 2 != 0, ahead & 4 != 0, ahead & 8 != 0, ahead & 16 != 0,
        ahead >= 32, count(run.mine), count(run.theirs), 2 * needed, needed == 0, needed >= 3,
        blocked(run), (ahead & 1) * count(run.theirs), 2 * count(given),
        2 * waits(run.mine, given), run.mine == 0,
    )  # fmt: skip


@inline
def suit_inputs(known: Situation, number: int) -> Vector:
    view, suit = known.seen, suit_cards(number)
    seven, following = suit & SEVENS, neighbour(view.table_, view.position, 1)
    return vector(
        (
            view.played & seven != 0, view.hand & seven != 0, view.unseen & seven != 0,
            count(view.hand & suit), view.giving, count(view.hand) / 8,
            2 * count(view.lacked_by(following) & view.fitting & suit & ~view.hand),
            view.cards_of(following) / 8,
        )
        + _run_features(view, number, DOWN)
        + _run_features(view, number, UP)
    )  # fmt: skip


@inline
def state_inputs(known: Situation) -> Vector:
    view, prospects = known
    table, held = view.table_, count(view.hand)
    following, earlier = neighbour(table, view.position, 1), neighbour(table, view.position, -1)
    across = view.cards_of(view.position + 2) if table.finished == 0 else 0
    own, open_to_others = count(view.hand & view.fitting), view.fitting & view.unseen
    fewest = min(view.cards_of(following), view.cards_of(earlier), across or 99)
    return vector((
        view.giving, table.finished == 1, table.finished == PLAYERS - 2, table.dry_turns,
        held / 6, 1 / held, held == 2, held == 3, own, own == 0, own == 1, own == 2, own / held,
        view.cards_of(following) / 6, 1 / view.cards_of(following), view.cards_of(following) == 1,
        view.cards_of(earlier) / 6, 1 / view.cards_of(earlier), across / 6,
        (held - fewest) / 3, 1 / fewest, (held - view.cards_of(following)) / 3,
        count(open_to_others), count(open_to_others & ~view.lacked_by(following)),
        count(open_to_others & ~view.lacked_by(earlier)),
        count(view.played) / 26, count(view.given), 2 * count(view.given & view.fitting),
        table.gifts_given[following], view.round_.ace & ACE_LOW != 0,
        view.round_.ace & ACE_HIGH != 0, view.round_.play_gift != 0,
        threat_of(view, prospects, following), threat_of(view, prospects, earlier),
        prospects.threats[2] * (across > 0), 2 * prospects.chance, 2 * prospects.appetite,
        view.cards_of(earlier) == 1, across == 1, table.gifts_received[following],
        table.gifts_received[earlier], (held - view.cards_of(earlier)) / 3,
    ))  # fmt: skip


@inline
def option_inputs(known: Situation, card: int) -> Vector:
    view = known.seen
    place, suit, bit = place_in_run(view, card), suit_of(card), 1 << card
    gives, lays, fits = view.giving, not view.giving, view.fitting & bit != 0
    is_closed = view.unseen & suit & SEVENS != 0
    following, earlier = (
        neighbour(view.table_, view.position, 1),
        neighbour(view.table_, view.position, -1),
    )
    threat = threat_of(view, known.prospects, following)
    next_cards = (bit << 1 | bit >> 1) & view.unseen & ~view.fitting
    distance = place.theirs_before + is_closed
    return vector((
        bit & SEVENS != 0, gives & fits, gives & is_closed, from_seven(card),
        place.own_beyond == 0, place.theirs_beyond == 0, place.is_followed,
        place.freed == 0, place.freed == 1, 2 * place.own_before,
        lays * 2 * place.own_beyond, lays * place.theirs_beyond, lays * 2 * place.freed,
        lays * 2 * place.waits_beyond, lays & (place.waits_beyond == 0),
        lays & (place.waits_beyond == 1), lays & (place.waits_beyond >= 3),
        lays * (place.theirs_beyond - place.waits_beyond),
        gives * 2 * place.own_beyond, gives * place.theirs_beyond, gives * 2 * distance,
        gives & (distance == 0), gives & (distance == 1), gives & (distance == 2),
        gives * 2 * place.waits_saved, gives * place.waits_beyond,
        count(view.hand & suit), count(view.unseen & suit), 2 * count(view.given & suit),
        view.given & (bit << 1 | bit >> 1) != 0, view.hand & suit & SEVENS != 0,
        2 * count(view.hand & suit & view.fitting),
        gives * threat * distance / 2, lays * threat * place.freed / 2,
        gives * place.theirs_before / view.cards_of(following),
        lays & (next_cards != 0), lays & (next_cards & view.given != 0),
        lays * place.freed / view.cards_of(earlier),
    ))  # fmt: skip


INPUTS = suit_inputs, state_inputs, option_inputs
