"""`counter`: sound play from counting cards. It reads only what any user's bot can.

The numbers in its rules of thumb are those that scored best against other `counter`s.
Choices that hang on the cards use `select`, `&` and `|`, since no processor predicts such a branch.
"""

import math

from ohio_lab.cards.sets import above, below, highest, lowest, masters, suit_cards, suit_of
from ohio_lab.compiler.bits import count, first_bit, last_bit, select
from ohio_lab.compiler.jit import inline, kernel
from ohio_lab.compiler.memory import tuple_reader
from ohio_lab.games.ohio.bots.hidden_card import bid_with, hidden_chance
from ohio_lab.games.ohio.rules.view import View

STEERING = 2.5  # how much playing for a number of tricks raises its odds
NEVER = 1e9

_optimism_at = tuple_reader(float)


@inline
def _prospects(view: View) -> tuple[float, float]:
    """Return the tricks that the hand should take, and the risk that it spoils a no-trump nil."""
    unseen, held, others = view.unseen, view.hand, view.players - 1
    in_play = others * view.cards / count(unseen)
    # With few cards, a side suit may never be led; with few outstanding, it will be trumped.
    is_led = 1.0 if view.position == view.first_leader else min(1.0, 0.17 + 0.08 * view.cards)
    tricks = risk = 0.0
    for _ in range(view.cards):
        card = first_bit(held)
        held &= held - 1
        guards, outstanding = (
            count(view.hand & below(card)),
            count(unseen & suit_of(card)) * in_play,
        )
        higher = count(unseen & above(card)) * in_play
        opposition = (1 + 0.23 * max(higher - 0.5 * guards, 0.4 * higher)) ** 2
        if view.trumps:
            is_followed = min(1.0, 0.13 + 0.09 * outstanding / others)
            as_side = (
                is_led * is_followed / (opposition * (1 + 0.28 * count(held & above(card)) ** 2))
            )
            as_trump = max(0.5, 1 / (1 + 1.75 * max(0.0, higher - guards)))
            is_trump = view.trumps >> card & 1
            tricks += is_trump * as_trump + (1 - is_trump) * as_side
        else:
            tricks += is_led / opposition
            uncovered = max(0.0, outstanding - higher - 2.2 * guards)
            risk += is_led * (uncovered / (uncovered + higher + 0.9)) ** 2
    return tricks, risk


@inline
def _tricks_head_to_head(view: View) -> float:
    """With one rival, a card wins about as often as it is high in its suit."""
    tricks, held = 0.0, view.hand
    while held:
        card = first_bit(held)
        held &= held - 1
        height = (count(view.unseen & below(card)) + 0.5) / (count(view.unseen & suit_of(card)) + 1)
        as_side = 0.1 + (0.57 if view.trumps else 0.8) * height
        tricks += 0.7 + 0.3 * height if view.trumps >> card & 1 else as_side
    return tricks


@inline
def _odds(tricks: int, estimate: float, spread: float) -> float:
    return (spread / (spread + (tricks - estimate) ** 2)) ** 2


@inline
def choose_bid(view: View, optimism: float) -> int:
    """Spread the odds round an estimate of the tricks, and take the best expected score."""
    if view.hand == 0:
        return bid_with(view, view.legal, hidden_chance(view, False))
    estimate, nil_risk = _prospects(view)
    estimate = optimism + (_tricks_head_to_head(view) if view.players == 2 else estimate)
    if view.bid_of(0) >= 0:
        fair_share = view.position * (view.cards - estimate) / (view.players - 1)
        estimate -= 0.13 * (view.total_bid - fair_share)
    estimate = min(max(estimate, 0.0), view.cards)

    spread, whole, total = 0.4 + 0.5 * estimate, int(estimate), 0.0
    for taken in range(whole - 2, whole + 4):
        total += ((taken >= 0) & (taken <= view.cards)) * _odds(taken, estimate, spread)
    best, best_worth = -1, -math.inf
    for offset in range(-2, 3):  # nil, and then each bid within two of the estimate
        bid = 0 if offset == -2 else min(max(whole + offset, 0), view.cards)
        made = _odds(bid, estimate, spread)
        chance = STEERING * made / (total + (STEERING - 1) * made)
        if view.trumps == 0 and bid == 0 and view.players > 2:
            chance = 1 / (1 + 0.14 * nil_risk) ** 3
        worth = chance * view.points(bid, bid) + (1 - chance) * _on_a_miss(view, bid, estimate)
        is_open = (view.legal >> bid & 1 != 0) & ((bid - estimate < 2) | (bid == 0))
        worth -= (not is_open) * NEVER
        best, best_worth = select(is_open & (worth > best_worth), bid, best), max(worth, best_worth)
    return best if best >= 0 else view.nearest_bid(estimate)


@inline
def _on_a_miss(view: View, bid: int, estimate: float) -> float:
    """Weigh a miss by one trick either way, leaning towards the estimate."""
    over = min(max(bid + 1, int(estimate)), view.cards)
    lean = min(max(0.5 + 0.3 * (estimate - bid), 1.0 * (bid == 0)), 1.0 * (bid < view.cards))
    return lean * view.points(bid, over) + (1 - lean) * view.points(bid, max(bid - 1, 0))


@inline
def _suits_at_risk(view: View) -> int:
    """Return the suits that someone yet to play has shown out of, and may trump."""
    suits = 0
    for offset in range(1, view.players_after + 1):
        voids = view.voids_of(view.position + offset)
        suits |= select(view.unseen & view.trumps & ~voids != 0, voids, 0)
    return suits


@inline
def _prefer(wanted: int, cards: int) -> int:
    return select(wanted & cards != 0, wanted & cards, cards)


@inline
def _end(cards: int, is_high: bool) -> int:
    return select(is_high, highest(cards), lowest(cards))


@inline
def _by_danger(view: View, cards: int, most: bool) -> int:
    """Return the card that is most, or least, likely to be forced to win a trick."""
    chosen, record = -1, -math.inf
    for suit in range(4):
        held, unseen = cards & suit_cards(suit), view.unseen & suit_cards(suit)
        card = select(most, last_bit(held), first_bit(held)) & 63
        beaten = count(unseen & below(first_bit(held) & 63)) + 0.6 * count(unseen & below(card))
        danger = (beaten + 1) / (count(unseen) + 1) - 0.07 * count(held) * most
        danger += (0.3 * most + 0.1 * (not most)) * (held & view.trumps != 0)
        merit = danger * (2 * most - 1) - (held == 0) * NEVER
        chosen = select((merit > record) | ((merit == record) & (not most)), card, chosen)
        record = max(record, merit)
    return chosen


@inline
def _duck(view: View) -> int:
    """Lose the trick with the most dangerous card that can."""
    losers = view.legal & ~view.winners
    cards, can_lose = _prefer(losers, view.legal), losers != 0
    is_doomed = (not can_lose) & (view.players_after == 0)
    if (view.legal & view.led != 0) | is_doomed:
        return _end(cards, can_lose | is_doomed)
    return _by_danger(view, cards, can_lose)


@inline
def choose_card(view: View) -> int:
    """Take tricks while the hand is short of its bid, and shed danger once it has enough."""
    need, legal, winners = view.tricks_needed, view.legal, view.winners
    if count(legal) == 1:
        return first_bit(legal)
    if need < 0 and view.points(view.bid, view.tricks + 1) > view.points(view.bid, view.tricks):
        need = view.tricks_left  # the bid is lost, and tricks score
    if need <= 0:
        return _duck(view)
    tops, trumps = masters(view.hand, view.unseen), view.hand & view.trumps
    likely = count(tops & trumps) + 0.56 * count(tops ^ trumps)
    has_spare, needs_all = likely > need + 0.44, need == view.tricks_left
    is_covered = (count(tops & trumps) >= need) & (legal & ~trumps != 0)
    if is_covered | (has_spare & (winners == 0)):
        return _duck(view)

    if view.led == 0:
        cashable = tops & ~trumps & ~_suits_at_risk(view)
        strong = select(cashable != 0, cashable, select(needs_all | has_spare, trumps, 0))
        is_short = needs_all | (likely < need - 0.28)
        return _end(select(strong != 0, strong, _prefer(~trumps, legal)), (strong != 0) | is_short)
    is_safe = (view.players_after == 0) | (legal & view.led == 0)
    cards = select(winners != 0, winners, _prefer(~trumps & ~tops, legal))
    return _end(cards, (winners != 0) & (has_spare | (not is_safe)))


@kernel
def move(view: View, settings: int) -> int:
    return choose_bid(view, _optimism_at(settings)[0]) if view.bidding else choose_card(view)
