"""What Ohio's networks learn from: the games, unusual deals and bids, and each decision."""

import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import cycle, islice, product
from types import MappingProxyType
from typing import Any

import numpy as np

from ohio_lab.base.errors import InputError
from ohio_lab.bots.search import roll_out
from ohio_lab.bots.training import episodes
from ohio_lab.bots.training.episodes import has_room, keep_decision
from ohio_lab.bots.training.gradients import Batch, TrainingBatch, centred
from ohio_lab.bots.training.part import Trainer
from ohio_lab.bots.winning import WIN, inverse_temperature, payoff
from ohio_lab.cards.sets import DECK_SIZE, NO_CARD, suit_cards
from ohio_lab.cards.streams import draw, scale_below, scale_to_fraction
from ohio_lab.compiler.bits import count, nth_bit
from ohio_lab.compiler.jit import Record, jit
from ohio_lab.compiler.memory import record_maker
from ohio_lab.compiler.vectors import rows_of, store
from ohio_lab.core.deals import PLACEMENT, place_cards
from ohio_lab.core.match import MAX_PLAYERS, has_standings
from ohio_lab.core.presets import rules
from ohio_lab.core.rules import GameRules
from ohio_lab.core.steps import score
from ohio_lab.core.view import ask
from ohio_lab.games.ohio.bots import bid_inputs, card_inputs, expert, quick_inputs
from ohio_lab.games.ohio.bots.bid_importance import EVEN_SLOPE, new_importance, worth_of
from ohio_lab.games.ohio.bots.features import clip
from ohio_lab.games.ohio.rules.dtypes import MAX_CARDS, MIN_PLAYERS, ONE_CARD_RULES, ROUND
from ohio_lab.games.ohio.rules.house_rules import PRESETS, Rules
from ohio_lab.games.ohio.rules.scoring import SYSTEMS
from ohio_lab.games.ohio.rules.view import View, view_of

GAMES = 1_200
DEFAULT_SHARE, PRESET_SHARE = (
    0.42,
    0.1,
)  # of those games; the rest are short, so they have fewer deals
# Of deals: play alone brings too few long, solid suits, and too few huge bids to defend against.
FREAK_SHARE, RIVAL_FREAK_SHARE, HUGE_BID_SHARE = 0.05, 0.02, 0.03
STRAY_SHARE = 0.1  # of learners' bids: search and hooks ask how to play for an unlikely bid
BIDS_TRIED = 4
MAX_EMPHASIS, MAX_EFFECT, EFFECT_WEIGHT = 3.0, 5.0, 2.0


_new_placement = record_maker(PLACEMENT)


def _house_rules(random: np.random.Generator) -> Rules:
    players = int(random.choice(range(3, 11), p=[0.18, 0.28, 0.14, 0.11, 0.1, 0.07, 0.06, 0.06]))
    simultaneous, stripped = random.random() < 0.15, random.integers(1, 8) * (random.random() < 0.3)
    scoring: dict = {"system": random.choice(list(SYSTEMS))}
    if random.random() < 0.25:
        scoring |= {
            "made": random.choice([1, 3, 10, 30]),
            "per_trick": random.choice([-1, 0, 1, 2]),
        }
    return rules(
        players=players,
        lowest_card=2 + stripped,
        schedule=random.integers(
            1, (DECK_SIZE - 4 * stripped) // players + 1, random.integers(2, 8)
        ),
        trump=random.choice(["turned", "random", "none"], p=[0.5, 0.25, 0.25]),
        hook=bool(not simultaneous and random.random() < 0.4),
        bidding="simultaneous" if simultaneous else "in-turn",
        first_lead="dealer" if random.random() < 0.2 else "after-dealer",
        must_trump=bool(random.random() < 0.2),
        one_card=random.choice(ONE_CARD_RULES, p=[0.9, 0.05, 0.05]),
        scoring=scoring,
        nil_bonus=random.choice([5, 20, 30, 50, 100]) if random.random() < 0.3 else None,
        nil_rounds="all",
    )


def every_preset() -> Iterator[Rules]:
    """Give each preset with each number of players that it can seat."""
    for name, players in product(PRESETS, range(MIN_PLAYERS, MAX_PLAYERS + 1)):
        with suppress(InputError):
            yield rules(name, players=players)


@jit
def _freak_hand(round: Record, available: int, trumps: int, stream: int) -> int:
    """Draw a hand that leans to one or two suits, and to high or low cards."""
    first = trumps if trumps and draw(stream, 0) % 3 else suit_cards(draw(stream, 1) % 4)
    suits = first | (suit_cards(draw(stream, 2) % 4) if draw(stream, 3) % 2 else 0)
    suit_lean, rank_lean = scale_below(draw(stream, 4), 12), scale_below(draw(stream, 5), 12)
    rank_lean, high = rank_lean * rank_lean // 6, draw(stream, 6) % 5 != 0
    hand, place = 0, 7
    for _ in range(round.cards):
        pool = available & ~hand
        if pool & suits and scale_below(draw(stream, place), 10) < suit_lean:
            pool &= suits
        card = nth_bit(pool, scale_below(draw(stream, place + 1), count(pool)))
        for retry in range(rank_lean):
            other = nth_bit(pool, scale_below(draw(stream, place + 2 + retry), count(pool)))
            card = other if ((other & 15) > (card & 15)) == high else card
        hand |= 1 << card
        place += DECK_SIZE
    return hand


@episodes.vary_deal.register(ROUND)
def _deal_freak(round: Record, deal: Record, learner: int, stream: int) -> None:
    """Redeal with one freak hand. The others are fair, given that one."""
    chance = scale_to_fraction(draw(stream, 0))
    if chance < FREAK_SHARE + RIVAL_FREAK_SHARE:
        holder = learner if chance < FREAK_SHARE else scale_below(draw(stream, 1), round.players)
        placed, turned = _new_placement(), 0 if deal.turned == NO_CARD else 1 << deal.turned
        placed.hands[holder] = _freak_hand(
            round, round.deck & ~turned, deal.trumps, draw(stream, 2)
        )
        placed.turned = turned
        place_cards(round, deal, placed)


@episodes.rivals_move.register(View)
def _rivals_move(view: View, usual: int) -> int:
    """Now and then a rival with a good hand bids far more, and half those times every trick."""
    if view.bidding and 3 * usual > view.cards > 4 and view.random() < 3 * HUGE_BID_SHARE:
        return view.nearest_bid(usual + 1.0 + view.random_below(2 * (view.cards - usual) + 1))
    return usual


@jit
def _study_bids(
    round: Record, deal: Record, trial: Record, seats: np.ndarray, batch: TrainingBatch
) -> int:
    """Try the best bids and a random one, and return the bid to go on with."""
    view = view_of(round, deal)
    settings, importance = expert.settings_at(seats[view.position].bidder[1]), new_importance()
    known, untried = bid_inputs.bid_choice(view, settings.goal, importance, False), view.legal
    size, chosen = min(BIDS_TRIED, count(untried)), -1
    stray = view.random_below(size) if view.random() < STRAY_SHARE else 0
    for number in range(size):
        bid = nth_bit(untried, view.random_below(count(untried)))
        if number < BIDS_TRIED - 1:
            sensible = untried & expert.options_of(view)
            bid = expert.rate(settings, view, sensible or untried, bid, expert.WORTH)[0]
        untried ^= 1 << bid
        chosen, row = bid if number == stray else chosen, batch.filled[1] + number
        roll_out(round, deal, trial, seats, bid)
        own = worth_of(known.standing, score(round, trial.table, view.position))
        effect = payoff(round, trial.table, view.position, settings.goal) - own
        store(batch.options[row], bid_inputs.option_inputs(known, bid))
        batch.outcomes[row, 0], batch.outcomes[row, 1] = bid, trial.table.tricks[view.position]
        batch.outcomes[row, 2], batch.outcomes[row, 3] = round.cards, effect / known.standing.unit
        batch.outcomes[row, 4] = known.heeds_rivals
    for suit in range(4):
        store(batch.suits[batch.filled[0], suit], bid_inputs.suit_inputs(known, suit))
    store(batch.states[batch.filled[0]], bid_inputs.state_inputs(known))
    keep_decision(batch, size)
    return chosen


@jit
def _study_cards(
    round: Record, deal: Record, trial: Record, seats: np.ndarray, batch: TrainingBatch, usual: int,
    outcome: float,
) -> float:  # fmt: skip
    """Try every card, and keep the decision if it mattered. Return the usual one's worth."""
    view, importance, start = view_of(round, deal), new_importance(), batch.filled[1]
    goal = expert.settings_at(seats[view.position].player[1]).goal
    known = card_inputs.card_choice(view, goal, importance)
    options = card_inputs.without_blunders(view, known.targets, expert.options_of(view))
    typical = round.spread + 1.0
    if goal == WIN and has_standings(deal.table.match):
        typical *= EVEN_SLOPE * inverse_temperature(deal.table.match.variance)
    emphasis, matters = min(math.sqrt(importance.whole / typical / 2), MAX_EMPHASIS), False
    first = 0.0
    for number in range(count(options) if count(options) > 1 else 0):
        card, row = nth_bit(options, number), start + number
        worth = outcome
        if card != usual or np.isnan(outcome):
            roll_out(round, deal, trial, seats, card)
            worth = payoff(round, trial.table, view.position, goal)
        outcome = worth if card == usual else outcome
        first = worth if number == 0 else first
        batch.outcomes[row, 0] = clip((worth - first) / importance.whole, MAX_EFFECT)
        batch.outcomes[row, 1], matters = emphasis, matters or worth != first
        store(batch.options[row], card_inputs.option_inputs(known, card))
    if matters:
        for suit in range(4):
            store(batch.suits[batch.filled[0], suit], card_inputs.suit_inputs(known, suit))
        store(batch.states[batch.filled[0]], card_inputs.state_inputs(known))
        keep_decision(batch, count(options))
    return outcome


def _imitator(suit_fields: Any, state_fields: Any, option_fields: Any) -> Callable[..., None]:
    @jit
    def imitate(settings: Record, known: Any, options: int, batch: TrainingBatch) -> None:
        """Keep a decision for a quick network, with the full network's worth of each option."""
        view = known.seen
        if count(options) > 1 and has_room(batch, count(options)):
            for number in range(count(options)):
                option, row = nth_bit(options, number), batch.filled[1] + number
                worth = expert.rate_fully(settings, view, 1 << option, option, expert.WORTH)[1]
                batch.outcomes[row, 0] = worth / expert.BID_UNIT if view.bidding else worth
                store(batch.options[row], rows_of(option_fields(known, option)))
            for suit in range(4):
                store(batch.suits[batch.filled[0], suit], rows_of(suit_fields(known, suit)))
            store(batch.states[batch.filled[0]], rows_of(state_fields(known)))
            keep_decision(batch, count(options))

    return imitate


_imitate_bid, _imitate_card = _imitator(*quick_inputs.BID), _imitator(*quick_inputs.CARD)


@jit
def _imitate(view: View, seat: Record, cards: TrainingBatch, bids: TrainingBatch) -> None:
    settings, options, importance = (
        expert.settings_at(seat.player[1]),
        expert.options_of(view),
        new_importance(),
    )
    if view.bidding:
        _imitate_bid(
            settings, quick_inputs.bid_features(view, settings.goal, importance), options, bids
        )
    else:
        known = quick_inputs.card_features(view, settings.goal, importance)
        options = card_inputs.without_blunders(view, known.targets, options)
        _imitate_card(settings, known, options, cards)


@episodes.collect_samples.register(ROUND)
def _collect_samples(
    round: Record, deal: Record, trial: Record, seats: np.ndarray, batches: Any, outcome: float
) -> tuple[int, float]:
    view, (cards, bids, quick_cards, quick_bids) = view_of(round, deal), batches
    if view.hand and round.is_familiar and has_room(quick_cards, 1):
        _imitate(view, seats[view.position], quick_cards, quick_bids)
    if view.bidding and view.hand and has_room(bids, BIDS_TRIED):
        return _study_bids(round, deal, trial, seats, bids), np.nan
    usual = ask(seats[view.position], view)
    if not view.bidding and count(view.legal) > 1 and has_room(cards, MAX_CARDS):
        outcome = _study_cards(round, deal, trial, seats, cards, usual, outcome)
    return usual, outcome


def bid_loss(batch: Batch, outputs: np.ndarray) -> tuple[float, np.ndarray]:
    """Cross-entropy loss of the predicted trick count, plus squared error of the effect on rivals.

    Only the differences in effect between one decision's bids count.
    """
    bids, tricks, cards = batch.outcomes[:, :3].astype(np.int8).T
    misses, slope = expert.MISS_OUTPUTS, np.zeros_like(outputs)
    possible = (np.arange(misses, dtype=np.int8) + bids[:, None]) & (misses - 1) <= cards[:, None]
    logits = np.where(possible, outputs[:, :misses], np.float32(-np.inf))
    logits -= logits.max(axis=1, keepdims=True)
    chance = np.exp(np.maximum(logits, np.float32(-30)))
    chance /= chance.sum(axis=1, keepdims=True)
    happened = np.arange(len(bids)), (tricks - bids) % misses
    value = -float(np.log(chance[happened]).mean())
    chance[happened] -= 1

    effect = centred(batch, batch.outcomes[:, 3]).clip(-MAX_EFFECT, MAX_EFFECT)
    error = centred(batch, outputs[:, expert.RIVALS_OUTPUT] - effect) * batch.outcomes[:, 4]
    slope[:, :misses], slope[:, expert.RIVALS_OUTPUT] = chance, EFFECT_WEIGHT * error
    return value + EFFECT_WEIGHT * float((error**2).mean()) / 2, slope / np.float32(len(bids))


class OhioTrainer(Trainer):
    losses = MappingProxyType({"bid": bid_loss})

    def curriculum(self, house_rules: GameRules | None, seed: int) -> list[GameRules]:
        """Return these rules, or else the usual ones most and all others some."""
        if house_rules:
            return [house_rules]
        random, presets = np.random.default_rng([seed, 1]), list(every_preset())
        games = [rules()] * int(DEFAULT_SHARE * GAMES) + list(
            islice(cycle(presets), int(PRESET_SHARE * GAMES))
        )
        return games + [_house_rules(random) for _ in range(GAMES - len(games))]
