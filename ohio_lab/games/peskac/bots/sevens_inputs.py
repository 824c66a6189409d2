"""What the Sevens network is told. The order of each tuple is part of the weights format."""

from typing import NamedTuple

from ohio_lab.cards.sets import suit_cards, suit_of
from ohio_lab.compiler.bits import count
from ohio_lab.compiler.jit import inline, jit
from ohio_lab.compiler.vectors import Vector, vector
from ohio_lab.games.peskac.bots.holders import chance_of_none
from ohio_lab.games.peskac.bots.runs import (
    DOWN,
    UP,
    CardInRun,
    along,
    blocked,
    from_seven,
    place_in_run,
    run_of,
    waits,
)
from ohio_lab.games.peskac.bots.standings import Prospects, threat_of
from ohio_lab.games.peskac.rules.dtypes import ACE_HIGH, ACE_LOW, PLAYERS
from ohio_lab.games.peskac.rules.sevens import SEVENS, fitting, neighbour
from ohio_lab.games.peskac.rules.view import PeskacView

SIZES = (48, 58, 58)  # the inputs for a suit, the state and a card


class SevensChoice(NamedTuple):
    seen: PeskacView
    prospects: Prospects
    following: int  # whom the player gives cards to
    earlier: int  # and is given them by
    stuck: tuple[float, float, float]  # the chances of those two, and of the player after the first
    free: int  # the cards that the player can lay with no help
    longest_wait: int  # the most that one of their runs needs of the others' cards
    second_wait: int


@jit
def _free_cards(view: PeskacView, hand: int) -> int:
    free, more = 0, hand & view.fitting
    while more:
        free |= more
        more = hand & fitting(view.round_, view.played | free)
    return free


@inline
def sevens_choice(view: PeskacView, prospects: Prospects) -> SevensChoice:
    table, out = view.table_, view.fitting & view.unseen
    following, earlier = neighbour(table, view.position, 1), neighbour(table, view.position, -1)
    stuck = (
        chance_of_none(view, following, out),
        chance_of_none(view, earlier, out),
        chance_of_none(view, neighbour(table, following, 1), out),
    )
    longest = second = 0
    for number in range(8):
        run = run_of(view, number >> 1, number & 1)
        is_closed = view.unseen & SEVENS & suit_cards(number >> 1) != 0
        wait = waits(run.mine, run.theirs) + (is_closed & (run.mine != 0))
        longest, second = max(longest, wait), max(second, min(longest, wait))
    free = _free_cards(view, view.hand)
    return SevensChoice(view, prospects, following, earlier, stuck, free, longest, second)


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


@jit
def _run_history(known: SevensChoice, suit: int, way: int) -> tuple[float, ...]:
    """Say who has built a run, and so may want more of it, and how long it has been held up."""
    view, table = known.seen, known.seen.table_
    idle = 0
    if view.played & SEVENS & suit_cards(suit) and run_of(view, suit, way).theirs:
        for number in range(table.moves_made - 1, max(table.moves_made - 17, -1), -1):
            card = view.move(number)
            if card >> 4 == suit and (SEVENS >> card & 1 or along(view, 1 << card, suit, way)):
                break
            idle += 1
    run = run_of(view, suit, way)
    is_held_up = run.mine > 0 and run.theirs & -run.theirs < run.mine & -run.mine
    return (
        2 * count(along(view, table.laid[known.following], suit, way)),
        2 * count(along(view, table.laid[known.earlier], suit, way)),
        idle / 8, is_held_up * idle / 8,
    )  # fmt: skip


@inline
def suit_inputs(known: SevensChoice, number: int) -> Vector:
    view, suit = known.seen, suit_cards(number)
    seven, following = suit & SEVENS, known.following
    return vector(
        (
            view.played & seven != 0, view.hand & seven != 0, view.unseen & seven != 0,
            count(view.hand & suit), view.giving, count(view.hand) / 8,
            2 * count(view.lacked_by(following) & view.fitting & suit & ~view.hand),
            view.cards_of(following) / 8,
        )
        + _run_features(view, number, DOWN)
        + _run_features(view, number, UP)
        + _run_history(known, number, DOWN)
        + _run_history(known, number, UP)
    )  # fmt: skip


@inline
def _the_race(known: SevensChoice) -> tuple[float, ...]:
    """Say for how many turns the player is safe, and who else may be stuck."""
    view, free, held = known.seen, count(known.free), count(known.seen.hand)
    opened = fitting(view.round_, view.played | known.free) & view.unseen & ~view.fitting
    quiet = free - count(opened)  # about how many can be laid without letting anyone in
    return (
        known.stuck[0], known.stuck[1], known.stuck[2], free, free == held, free == 1, free == 2,
        held - free == 1, held - free, quiet, quiet <= 0, 2 * known.longest_wait,
        2 * known.second_wait, free >= view.cards_of(known.following),
        view.cards_of(known.following) == 2, count(view.unseen & SEVENS),
    )  # fmt: skip


@inline
def state_inputs(known: SevensChoice) -> Vector:
    view, prospects, following, earlier = known[:4]
    table, held = view.table_, count(view.hand)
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
    ) + _the_race(known))  # fmt: skip


@inline
def _after_card(known: SevensChoice, card: int, place: CardInRun) -> tuple[float, ...]:
    """Say whom a card lets in, and what it leaves the player."""
    view, bit, lays = known.seen, 1 << card, not known.seen.giving
    opened = lays * (fitting(view.round_, view.played | bit) & view.unseen & ~view.fitting)
    not_next, not_earlier = (
        chance_of_none(view, known.following, opened),
        chance_of_none(view, known.earlier, opened),
    )
    following_threat = threat_of(view, known.prospects, known.following)
    earlier_threat = threat_of(view, known.prospects, known.earlier)
    suit, laid = card >> 4, view.table_.laid
    way = DOWN if along(view, bit, suit, DOWN) else UP
    built_by_following = count(along(view, laid[known.following], suit, way))
    built_by_earlier = count(along(view, laid[known.earlier], suit, way))
    lets_next_in = known.stuck[0] * (1 - not_next)
    free = _free_cards(view, view.hand ^ bit) if view.giving else known.free ^ bit
    wait = place.theirs_before + place.waits_beyond
    return (
        2 * lets_next_in, 1 - not_next, 1 - not_earlier, 2 * known.stuck[1] * (1 - not_earlier),
        2 * lets_next_in * following_threat, (1 - not_earlier) * earlier_threat,
        2 * built_by_following, 2 * built_by_earlier,
        laid[known.following] & SEVENS & suit_of(card) != 0,
        laid[known.earlier] & SEVENS & suit_of(card) != 0,
        2 * (count(known.free) - count(free)), free == view.hand ^ bit, free == 0,
        (wait > 0) & (wait >= known.longest_wait), (wait > 0) & (wait >= known.second_wait),
        2 * count(known.free & suit_of(card)),
        2 * count(along(view, view.given, suit, way)) * lays,
        2 * lets_next_in / view.cards_of(known.following), place.own_beyond == 1,
        place.theirs_beyond == 1,
    )  # fmt: skip


@inline
def option_inputs(known: SevensChoice, card: int) -> Vector:
    view, following, earlier = known.seen, known.following, known.earlier
    place, suit, bit = place_in_run(view, card), suit_of(card), 1 << card
    gives, lays, fits = view.giving, not view.giving, view.fitting & bit != 0
    is_closed = view.unseen & suit & SEVENS != 0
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
    ) + _after_card(known, card, place))  # fmt: skip


INPUTS = suit_inputs, state_inputs, option_inputs
