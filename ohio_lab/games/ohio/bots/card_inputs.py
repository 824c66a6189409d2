"""The inputs of the network that ranks cards. `features` gives their order and scale."""

from typing import NamedTuple

from ohio_lab.bots.inference import (
    LikelyHand,
    LikelyHands,
    answers,
    denied_by_ducking,
    expected_count,
    hand_reader,
    lacks,
)
from ohio_lab.bots.network import depth, height, in_suit, unbeaten_score
from ohio_lab.cards.sets import ONE_SUIT, TWOS, above, below, suit_cards, suit_of
from ohio_lab.cards.tricks import beating
from ohio_lab.compiler.bits import count, first_bit, last_bit, select, unsigned
from ohio_lab.compiler.jit import Record, inline, jit
from ohio_lab.compiler.memory import item_at
from ohio_lab.compiler.vectors import Vector, vector
from ohio_lab.core.past_plays import PastPlay
from ohio_lab.games.ohio.bots.bid_importance import need_of, points_off_by, weigh_bids
from ohio_lab.games.ohio.bots.features import (
    HandSummary,
    clip,
    habit_features,
    own_form,
    payoff_shape,
    previous_position,
    rivals_form,
    suit_features,
    summarise_hand,
)
from ohio_lab.games.ohio.rules.play import next_position
from ohio_lab.games.ohio.rules.view import View

SIZES = (36, 112, 52)  # the inputs for a suit, the state and a card
SHARE_STEPS = 250  # of a share that is packed by suit


class Targets(NamedTuple):
    """Sums of the rivals' shares of the stakes, and what the rival with the largest has shown."""

    own: float
    following: float
    across: float
    previous: float
    winner: float
    later_content: float
    later_hungry: float
    later_critical: float
    content: float
    hungry: float
    critical: float
    nils: float
    ambitious: float  # each share times the part of the tricks that its player bid
    content_voids: int  # per suit
    hungry_voids: int
    chief_played: int
    chief_voids: int


class CardChoice(NamedTuple):
    summary: HandSummary
    targets: Targets
    hands: LikelyHands
    shares: tuple[float, float, float]  # of those three players, in the stakes
    chances: tuple[float, float]  # of winning the game, if the bid is made and if it is missed


@inline
def targets_of(view: View, goal: int, importance: Record) -> Targets:
    """Fill in `importance`, and sum them up."""
    weigh_bids(view, goal, importance)
    table, shares, after = view.table_, importance.shares, view.players_after
    later_content = later_hungry = later_critical = 0.0
    content = hungry = critical = nils = ambitious = 0.0
    content_voids = hungry_voids = 0
    position = chief = following = next_position(view.round_, view.position)
    for offset in range(view.players - 1):
        need, share, is_later = need_of(view, position), shares[unsigned(position)], offset < after
        is_content, is_hungry, is_critical = need == 0, need > 0, need == view.tricks_left
        later_content += share * (is_later & is_content)
        later_hungry += share * (is_later & is_hungry)
        later_critical += share * (is_later & is_critical)
        content += share * is_content
        hungry += share * is_hungry
        critical += share * is_critical
        nils += share * (table.bids[unsigned(position)] == 0)
        ambitious += share * table.bids[unsigned(position)]
        shown_out = (table.voids[unsigned(position)] & TWOS) * int(SHARE_STEPS * share)
        content_voids += shown_out * is_content
        hungry_voids += shown_out * is_hungry
        chief = select(share > shares[unsigned(chief)], position, chief)
        position = next_position(view.round_, position)
    has_chief = shares[unsigned(chief)] > 0
    return Targets(
        shares[unsigned(view.position)], shares[unsigned(following)],
        shares[unsigned(next_position(view.round_, following))],
        shares[unsigned(previous_position(view))],
        shares[unsigned(max(view.winner, 0))] * (view.led != 0),
        later_content, later_hungry, later_critical, content, hungry, critical, nils,
        ambitious / view.cards, content_voids, hungry_voids,
        table.played_by[unsigned(chief)] * has_chief, table.voids[unsigned(chief)] * has_chief,
    )  # fmt: skip


@inline
def _denied_by(table: Record, play: PastPlay) -> int:
    """A content player ducks as high as they can, and a hungry one wins if it is sure to hold."""
    need = table.bids[unsigned(play.position)] - play.tricks
    follows = play.led >> play.card & 1 != 0
    passes = (need > 0) & (play.winners >> play.card & 1 == 0) & (play.is_last | (not follows))
    untaken = select(passes, play.winners & select(follows, play.led, table.trumps), 0)
    return select(need == 0, denied_by_ducking(play), untaken)


_read_hands = hand_reader(_denied_by)


@inline
def card_choice(view: View, goal: int, importance: Record) -> CardChoice:
    """Read a position in the play. It fills in `importance` too."""
    hands = _read_hands(view, view.first_leader, view.trumps)
    targets, third = targets_of(view, goal, importance), importance.shares[hands[2].position]
    shares = targets.following, targets.across, third
    chances = importance.if_made, importance.if_missed
    return CardChoice(summarise_hand(view), targets, hands, shares, chances)


@inline
def _rivals_in_suit(known: CardChoice, start: int) -> tuple[float, ...]:
    """Say who with a stake has shown out of a suit, and what the chief rival has played in it."""
    targets, opponents = known.targets, known.summary.opponents
    played, unseen = targets.chief_played >> start & ONE_SUIT, opponents.unseen >> start & ONE_SUIT
    content_voids = (targets.content_voids >> start & 255) * (2 / SHARE_STEPS)
    hungry_voids = (targets.hungry_voids >> start & 255) * (2 / SHARE_STEPS)
    chief_is_void, chief_played = targets.chief_voids >> start & 1 != 0, count(played)
    chief_top = height(played, unseen, opponents.density)[0]
    chief_bottom = depth(played, unseen, opponents.density)[0]
    return content_voids, hungry_voids, chief_is_void, chief_played, chief_top, chief_bottom


@jit
def _if_played(known: CardChoice, card: int) -> tuple[float, ...]:
    """Say how the next three players are likely to answer a card: in this trick, and in any."""
    view = known.summary.seen
    holds = no_exit = is_master = 1.0
    traps = starves = could_trap = could_starve = frees = 0.0
    for number in range(3):
        hand = item_at(known.hands, number)
        need, share = need_of(view, hand.position), item_at(known.shares, number)
        must, can, void = answers(hand, card)
        is_there, is_content, is_hungry = hand.possible != 0, need == 0, need > 0
        can += void * (hand.likely & view.trumps & ~suit_of(card) != 0)
        trap, starve = share * is_content * must, share * (is_hungry & is_there) * (1 - can)
        holds *= 1 - hand.is_later * (
            must + (0.4 + 0.4 * is_hungry - 0.4 * is_content) * (can - must)
        )
        no_exit, is_master = no_exit * (1 - must), is_master * (1 - can)
        traps, starves = traps + hand.is_later * trap, starves + hand.is_later * starve
        could_trap, could_starve = could_trap + trap, could_starve + starve
        frees += share * (is_content & is_there) * void
    return (
        4 * could_trap, 1 - no_exit, 4 * frees, holds, 4 * traps, 4 * starves, 4 * could_starve,
        is_master,
    )  # fmt: skip


@inline
def suit_inputs(known: CardChoice, suit: int) -> Vector:
    cards, hands = suit_cards(suit), known.hands
    mine = known.summary.seen.hand & cards
    lowest = _if_played(known, first_bit(mine | 1 << 16 * suit + 12))
    return vector(
        suit_features(known.summary, suit)
        + _rivals_in_suit(known, 16 * suit)
        + ((mine != 0) * lowest[0], (mine != 0) * lowest[1], lowest[2])
        + (lacks(hands[0], cards), lacks(hands[1], cards), lacks(hands[2], cards))
    )


@inline
def _bid_and_trumps(view: View, hand: LikelyHand) -> tuple[bool, float, float]:
    bid = select(hand.possible != 0, view.table_.bids[unsigned(hand.position)], 1)
    return bid == 0, 2 * bid / view.cards, expected_count(hand, view.trumps) / 2


@inline
def _the_finish(known: CardChoice) -> tuple[float, ...]:
    """Say whether the player needs their own bid as well as a rival's miss, or only either."""
    view, (if_made, if_missed) = known.summary.seen, known.chances
    can_do_without, may_rest = if_missed / (if_made + 1e-3), (1 - if_made) / (1.001 - if_missed)
    return (
        if_made, if_missed, clip(can_do_without, 1), clip(1 - may_rest, 1), own_form(view),
        (if_made > 0) & (view.rounds_left == 0), view.bid == 0,
    )  # fmt: skip


@inline
def _opponent(view: View, position: int) -> tuple[int, bool, bool, bool, bool, bool]:
    need, voids = need_of(view, position), view.table_.voids[unsigned(position)]
    wanted, is_content, is_over = 2 * max(need, 0), need == 0, need < 0
    needs_all = need >= view.tricks_left
    lacks_trumps, lacks_led = voids & view.trumps != 0, voids & view.led != 0
    return wanted, is_content, is_over, needs_all, lacks_trumps, lacks_led


@inline
def _stake_by_need(view: View, position: int, share: float) -> tuple[float, float, float]:
    need = need_of(view, position)
    content, hungry = 2 * share * (need == 0), 2 * share * (need > 0)
    critical = 2 * share * (need == view.tricks_left)
    return content, hungry, critical


@inline
def _own_bid(summary: HandSummary) -> tuple[float, ...]:
    view, trump = summary.seen, summary.trump
    left, need = view.tricks_left, view.tricks_needed
    next_trick = points_off_by(view, view.bid, 1 - need) - points_off_by(view, view.bid, -need)
    needs_none, needs_one, needs_two = need == 0, need == 1, need == 2
    needs_all, needs_all_but_one, is_lost = (
        need == left,
        need == left - 1,
        (need < 0) | (need > left),
    )
    tricks_pay, tricks_cost = is_lost & (next_trick > 0), is_lost & (next_trick < 0)
    wanted, wanted_share = 2 * max(need, 0), clip(need / left, 1)
    spare_strength, spare_trumps = (summary.strength - need) / 2, trump.length - need
    is_forced_over, is_covered = trump.forced > need, trump.forced == need
    tricks_left, two_left, three_left, lateness = left / 6, left == 2, left == 3, 1 / left
    hand_size = view.cards / 8
    return (
        needs_none, needs_one, needs_two, needs_all, needs_all_but_one, is_lost, tricks_pay,
        tricks_cost, wanted, wanted_share, spare_strength, is_forced_over, is_covered, spare_trumps,
        tricks_left, two_left, three_left, lateness, hand_size,
    )  # fmt: skip


@inline
def _this_trick(summary: HandSummary) -> tuple[float, ...]:
    view, opponents, trump = summary.seen, summary.opponents, summary.trump
    left, follows, winner_need = view.tricks_left, view.led != 0, need_of(view, max(view.winner, 0))
    leads, is_last, is_next_to_last = not follows, view.players_after == 0, view.players_after == 1
    extra_players, three_play, no_trump = view.players - 4, view.players == 3, view.trumps == 0
    later_hungry, later_content = 2 * opponents.later_hungry, 2 * opponents.later_content
    shortage = clip((opponents.wanted + max(view.tricks_needed, 0) - left) / 2, 3)
    demand = clip(opponents.wanted / left, 2)
    winner_is_hungry, winner_is_content = follows & (winner_need > 0), follows & (winner_need == 0)
    threats = count(opponents.unseen & above(max(view.winning, 0)))
    winning_height = follows * unbeaten_score(threats, opponents.density)
    is_ruffed, trump_led = view.trick & view.trumps & ~view.led != 0, view.led & view.trumps != 0
    can_follow, cannot_duck = view.hand & view.led != 0, view.winners == view.legal
    return (
        leads, is_last, is_next_to_last, view.players_after, extra_players, three_play,
        opponents.density, no_trump, view.must_trump, trump.length, trump.outstanding,
        later_hungry, later_content, opponents.hungry, opponents.content, shortage, demand,
        winner_is_hungry, winner_is_content, winning_height, is_ruffed, trump_led, can_follow,
        cannot_duck,
    )  # fmt: skip


@inline
def state_inputs(known: CardChoice) -> Vector:
    view, targets = known.summary.seen, known.targets
    following, previous = next_position(view.round_, view.position), previous_position(view)
    across, winner = next_position(view.round_, following), max(view.winner, 0)
    rivals_share, form = targets.content + targets.hungry, rivals_form(view)
    winner_needs_one = 2 * targets.winner * (need_of(view, winner) == 1)
    own_share = targets.own
    return vector(
        _own_bid(known.summary)
        + _this_trick(known.summary)
        + (payoff_shape(view, view.bid) + _opponent(view, following))
        + (_opponent(view, across) + _opponent(view, previous))
        + (
            _stake_by_need(view, following, targets.following)
            + _stake_by_need(view, across, targets.across)
            + _stake_by_need(view, previous, targets.previous)
            + _stake_by_need(view, winner, targets.winner)
            + (
                own_share, rivals_share, form, winner_needs_one, 2 * targets.later_content,
                2 * targets.later_hungry, 2 * targets.later_critical, 2 * targets.content,
                2 * targets.hungry, 2 * targets.critical, 2 * targets.nils, 2 * targets.ambitious,
            )
        )
        + (_bid_and_trumps(view, known.hands[0]) + _bid_and_trumps(view, known.hands[1]))
        + (_bid_and_trumps(view, known.hands[2]) + _the_finish(known) + habit_features(view))
    )  # fmt: skip


@inline
def _card_in_trick(summary: HandSummary, card: int) -> tuple[float, ...]:
    view, unseen, density, suit = (
        summary.seen,
        summary.opponents.unseen,
        summary.opponents.density,
        suit_of(card),
    )
    wins, is_trump, follows = view.winners >> card & 1 != 0, suit == view.trumps, suit == view.led
    takes_trick = wins & (view.players_after == 0)
    higher, lower = count(unseen & above(card)), count(unseen & below(card))
    highness, lowness = unbeaten_score(higher, density), unbeaten_score(lower, density)
    is_master, is_lowest = higher == 0, lower == 0
    to_come = density * view.players_after / (view.players - 1)  # the unseen share yet to be played
    holds_up = wins * unbeaten_score(higher, to_come) ** 2
    ruff_risk = wins * count(unseen & beating(card, view.trumps) & ~suit) * to_come / 4
    return (
        wins, is_trump, follows, takes_trick, highness, lowness, higher, lower, is_master,
        is_lowest, holds_up, ruff_risk,
    )  # fmt: skip


@inline
def _card_in_hand(summary: HandSummary, card: int) -> tuple[float, ...]:
    view, opponents, holding = summary.seen, summary.opponents, item_at(summary.holdings, card >> 4)
    suit, winners, unseen = suit_of(card), view.winners, opponents.unseen
    wins, over, under = winners >> card & 1 != 0, view.hand & above(card), view.hand & below(card)
    step_up = unseen & above(card) & ((over & -over) - 1)
    step_down = unseen & below(card) & -(1 << last_bit(under | 1))
    own_higher, own_lower, is_own_top, is_own_bottom = (
        count(over),
        count(under),
        over == 0,
        under == 0,
    )
    gap_above, gap_below = (over != 0) * count(step_up), (under != 0) * count(step_down)
    is_in_sequence, is_cheapest_winner = (
        (over != 0) & (step_up == 0),
        wins & (winners & below(card) == 0),
    )
    is_highest_loser, is_singleton = (not wins) & (over & ~winners == 0), holding.length == 1
    strength, forced, rest = (
        holding.strength / 2,
        2 * holding.forced,
        view.hand & suit & ~(1 << card),
    )
    bottom_left = depth(rest, unseen & suit, opponents.density)[0]
    top_left = height(rest, unseen & suit, opponents.density)[0]
    led = first_bit(select(view.led != 0, view.led, suit))
    later_voids, may_be_ruffed = (
        2 * in_suit(opponents.later_voids, led),
        in_suit(opponents.later_ruffers, led) > 0,
    )
    voids, hungry_voids = (
        2 * in_suit(opponents.voids, card & 48),
        2 * in_suit(opponents.hungry_voids, card & 48),
    )
    return (
        own_higher, own_lower, is_own_top, is_own_bottom, gap_above, gap_below, is_in_sequence,
        is_cheapest_winner, is_highest_loser, is_singleton, holding.outstanding, strength, forced,
        holding.exposed, bottom_left, top_left, later_voids, may_be_ruffed, voids, hungry_voids,
    )  # fmt: skip


@inline
def option_inputs(known: CardChoice, card: int) -> Vector:
    view, targets = known.summary.seen, known.targets
    wins, winner_need = view.winners >> card & 1 != 0, need_of(view, max(view.winner, 0))
    spoils_winner = 2 * targets.winner * select(wins, winner_need > 0, winner_need == 0)
    spares_later = 2 * targets.later_content * wins
    could_trap, exits, frees, holds, traps, starves, could_starve, is_master = _if_played(
        known, card
    )
    must, can, _ = answers(known.hands[0], card)
    return vector(
        _card_in_trick(known.summary, card)
        + _card_in_hand(known.summary, card)
        + (_rivals_in_suit(known, card & 48) + (spoils_winner, spares_later))
        + (could_trap, exits, frees, could_starve, is_master, must, can)
        + (wins * holds, wins * traps, wins * starves, wins * holds * (view.tricks_needed == 0))
        + (wins * holds * 2 * targets.later_content,)
    )


INPUTS = suit_inputs, state_inputs, option_inputs
