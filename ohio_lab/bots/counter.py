"""`counter`: sound play from counting cards. It reads only what any user's bot can.

The numbers in its rules of thumb are those that scored best against other `counter`s.
"""

from numba import types

from ohio_lab.core.bits import count, either, first_bit
from ohio_lab.core.cards import above, below, highest, lowest, suit_cards
from ohio_lab.core.jit import inline, kernel
from ohio_lab.core.memory import tuple_reader
from ohio_lab.games.ohio.view import View

STEERING = 2.5  # how much playing for a number of tricks raises its odds

_optimism_at = tuple_reader((types.float64,))


@inline
def _prospects(view: View, suit: int, in_play: float) -> tuple[float, float]:
    """Return the tricks that a suit should take, and the risk that it spoils a no-trump nil."""
    held, unseen = view.hand & suit, view.unseen & suit
    length, outstanding = count(held), count(unseen) * in_play
    # With few cards, a side suit may never be led; with few outstanding, it will be trumped.
    is_led = 1.0 if view.position == view.first_leader else min(1.0, 0.17 + 0.08 * view.cards)
    is_followed = min(1.0, 0.13 + 0.09 * outstanding / (view.players - 1))
    tricks = risk = 0.0
    for guards in range(length):
        higher = count(unseen & above(first_bit(held))) * in_play
        held &= held - 1
        if suit == view.trumps:
            tricks += max(0.5, 1 / (1 + 1.75 * max(0.0, higher - guards)))
            continue
        opposition = (1 + 0.23 * max(higher - 0.5 * guards, 0.4 * higher)) ** 2
        if view.trumps:
            tricks += is_led * is_followed / (opposition * (1 + 0.28 * count(held) ** 2))
        else:
            tricks += is_led / opposition
            uncovered = max(0.0, outstanding - higher - 2.2 * guards)
            risk += is_led * (uncovered / (uncovered + higher + 0.9)) ** 2
    return tricks, risk


@inline
def _odds(tricks: int, estimate: float, spread: float) -> float:
    return (spread / (spread + (tricks - estimate) ** 2)) ** 2


@inline
def choose_bid(view: View, optimism: float) -> int:
    """Spread the odds round an estimate of the tricks, and take the best expected score."""
    in_play = (view.players - 1) * view.cards / count(view.unseen)
    estimate, nil_risk = optimism, 0.0
    for suit in range(4):
        tricks, risk = _prospects(view, suit_cards(suit), in_play)
        estimate += tricks
        nil_risk += risk
    if view.bid_of(0) >= 0:
        fair_share = view.position * (view.cards - estimate) / (view.players - 1)
        estimate -= 0.13 * (view.total_bid - fair_share)
    estimate = min(max(estimate, 0.0), view.cards)

    spread, total = 0.4 + 0.5 * estimate, 0.0
    fewest, most = max(int(estimate) - 2, 0), min(int(estimate) + 3, view.cards)
    for taken in range(fewest, most + 1):
        total += _odds(taken, estimate, spread)
    best, best_worth = -1, 0.0
    for bid in range(most + 1):
        if view.legal >> bid & 1 and (abs(bid - estimate) < 2 or bid == 0):
            made = _odds(bid, estimate, spread)
            chance = STEERING * made / (total + (STEERING - 1) * made)
            if bid == 0 and view.trumps == 0:
                chance = 1 / (1 + 0.14 * nil_risk) ** 3
            worth = chance * view.points(bid, bid) + (1 - chance) * _on_a_miss(view, bid, estimate)
            if best < 0 or worth > best_worth:
                best, best_worth = bid, worth
    return best if best >= 0 else view.nearest_bid(estimate)


@inline
def _on_a_miss(view: View, bid: int, estimate: float) -> float:
    """Weigh a miss by one trick either way, leaning towards the estimate."""
    over = min(max(bid + 1, int(estimate)), view.cards)
    if bid == 0 or bid == view.cards:
        return view.points(bid, over if bid == 0 else bid - 1)
    lean = min(max(0.5 + 0.3 * (estimate - bid), 0.0), 1.0)
    return lean * view.points(bid, over) + (1 - lean) * view.points(bid, bid - 1)


@inline
def _masters(view: View) -> int:
    """Return the cards held that no unseen card of their suit can beat."""
    masters = 0
    for suit in range(4):
        top = highest(view.unseen & suit_cards(suit))
        masters |= suit_cards(suit) if top < 0 else above(top)
    return masters & view.hand


@inline
def _suits_at_risk(view: View) -> int:
    """Return the suits that someone yet to play has shown out of, and may trump."""
    suits = 0
    for offset in range(1, view.players_after + 1):
        voids = view.voids_of(view.position + offset)
        suits |= voids if view.unseen & view.trumps & ~voids else 0
    return suits


@inline
def _prefer(wanted: int, cards: int) -> int:
    return either(wanted & cards != 0, wanted & cards, cards)


@inline
def _by_danger(view: View, cards: int, most: bool) -> int:
    """Return the card that is most, or least, likely to be forced to win a trick."""
    chosen, chosen_danger = -1, 0.0
    for suit in range(4):
        held, unseen = cards & suit_cards(suit), view.unseen & suit_cards(suit)
        if held:
            card = highest(held) if most else lowest(held)
            beaten = count(unseen & below(lowest(held))) + 0.6 * count(unseen & below(card))
            danger = (beaten + 1) / (count(unseen) + 1) - 0.07 * count(held) * most
            danger += (0.3 if most else 0.1) * (held & view.trumps != 0)
            if chosen < 0 or (danger > chosen_danger) == most:
                chosen, chosen_danger = card, danger
    return chosen


@inline
def _duck(view: View) -> int:
    """Lose the trick with the most dangerous card that can."""
    losers = view.legal & ~view.winners
    if losers:
        return highest(losers) if losers & view.led else _by_danger(view, losers, True)
    if view.players_after == 0:
        return highest(view.legal)
    return lowest(view.legal) if view.legal & view.led else _by_danger(view, view.legal, False)


@inline
def choose_card(view: View) -> int:
    """Take tricks while the hand is short of its bid, and shed danger once it has enough."""
    need, legal, winners = view.tricks_needed, view.legal, view.winners
    if need < 0 and view.points(view.bid, view.tricks + 1) > view.points(view.bid, view.tricks):
        need = view.tricks_left  # the bid is lost, and tricks score
    if need <= 0:
        return _duck(view)
    masters, trumps = _masters(view), view.hand & view.trumps
    if count(masters & trumps) >= need and legal & ~trumps:
        return _duck(view)

    likely = count(masters & trumps) + 0.56 * count(masters ^ trumps)
    has_spare, needs_all = likely > need + 0.44, need == view.tricks_left
    if view.led == 0:
        cashable = masters & ~trumps & ~_suits_at_risk(view)
        if cashable:
            return highest(cashable)
        if trumps and (needs_all or has_spare):
            return highest(trumps)
        side = _prefer(~trumps, legal)
        return highest(side) if needs_all or likely < need - 0.28 else lowest(side)
    if winners:
        is_safe = view.players_after == 0 or legal & view.led == 0
        return lowest(winners) if is_safe and not has_spare else highest(winners)
    return _duck(view) if has_spare else lowest(_prefer(~trumps & ~masters, legal))


@kernel
def move(view: View, settings: int) -> int:
    return choose_bid(view, _optimism_at(settings)[0]) if view.bidding else choose_card(view)
