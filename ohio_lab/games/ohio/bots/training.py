"""What Ohio's networks learn from: the games, unusual deals and bids, and each decision."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import cycle, islice, product
from types import MappingProxyType

import numpy as np

from ohio_lab.base.errors import InputError
from ohio_lab.bots.training import episodes
from ohio_lab.bots.training.episodes import (
    Batches,
    Practice,
    card_sampler,
    distiller,
    has_room,
    recorder,
    row_of,
    try_option,
)
from ohio_lab.bots.training.gradients import MAX_EFFECT, Batch, TrainingBatch, centred
from ohio_lab.bots.training.part import Trainer
from ohio_lab.cards.sets import DECK_SIZE, NO_CARD, suit_cards
from ohio_lab.cards.streams import draw, scale_below, scale_to_fraction
from ohio_lab.compiler.bits import count, nth_bit
from ohio_lab.compiler.jit import Record, jit
from ohio_lab.compiler.memory import record_maker
from ohio_lab.core.deals import PLACEMENT, place_cards
from ohio_lab.core.match import MAX_PLAYERS
from ohio_lab.core.presets import rules
from ohio_lab.core.rules import GameRules
from ohio_lab.core.steps import score
from ohio_lab.core.view import ask
from ohio_lab.games.ohio.bots import bid_inputs, card_inputs, expert, quick_inputs
from ohio_lab.games.ohio.bots.bid_importance import is_final, new_importance, utility
from ohio_lab.games.ohio.bots.blunders import without_blunders
from ohio_lab.games.ohio.rules.dtypes import MAX_CARDS, MIN_PLAYERS, ONE_CARD_RULES, ROUND
from ohio_lab.games.ohio.rules.house_rules import PRESETS, Rules
from ohio_lab.games.ohio.rules.scoring import SYSTEMS
from ohio_lab.games.ohio.rules.view import View

GAMES = 1_200
# Of those. The rest have house rules, and being short have fewer deals.
DEFAULT_SHARE, PRESET_SHARE, SHORT_SHARE = 0.52, 0.07, 0.12
# Of deals: play alone brings too few long, solid suits, and too few huge bids to defend against.
FREAK_SHARE, RIVAL_FREAK_SHARE, HUGE_BID_SHARE = 0.05, 0.02, 0.03
STRAY_SHARE = 0.1  # of learners' bids: search and hooks ask how to play for an unlikely bid
PLAYERS_SHARES = 0.16, 0.15, 0.24, 0.12, 0.09, 0.08, 0.06, 0.05, 0.05  # of house rules, from two up
MADE_FORMULAS = "5 + cards if bid == 0 else 10 + bid", "5 * bid + cards", "20 + bid^2", "3 + bid"
MISSED_FORMULAS = "0", "-bid", "-5 * abs(bid - tricks)", "tricks if tricks > bid else -bid"
BIDS_TRIED = 4
EFFECT_WEIGHT = 2.0


_new_placement = record_maker(PLACEMENT)


def _house_rules(random: np.random.Generator) -> Rules:
    players = int(random.choice(range(2, 11), p=PLAYERS_SHARES))
    simultaneous, stripped = (
        random.random() < 0.15,
        int(random.integers(1, 8)) * (random.random() < 0.3),
    )
    scoring: dict = {"system": random.choice(list(SYSTEMS))}
    if random.random() < 0.25:
        scoring |= {
            "made": random.choice([1, 3, 10, 30]),
            "per_trick": random.choice([-1, 0, 1, 2]),
        }
    if random.random() < 0.12:
        scoring = {"made": random.choice(MADE_FORMULAS), "missed": random.choice(MISSED_FORMULAS)}
    return rules(
        players=players,
        lowest_card=2 + stripped,
        schedule=random.integers(
            1, min((DECK_SIZE - 4 * stripped) // players, MAX_CARDS) + 1, random.integers(2, 8)
        ),
        trump=random.choice(["turned", "random", "none"], p=[0.5, 0.25, 0.25]),
        hook=bool(not simultaneous and random.random() < 0.4),
        bidding="simultaneous" if simultaneous else "in-turn",
        first_bid="dealer" if random.random() < 0.12 else "after-dealer",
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


_record_bids = recorder(bid_inputs.INPUTS)
_sample_cards = card_sampler(card_inputs.INPUTS, expert.rate)
_distil_bid = distiller(quick_inputs.BID, expert.rate_fully, expert.BID_UNIT)
_distil_card = distiller(quick_inputs.CARD, expert.rate_fully)


@jit
def _sample_bids(view: View, settings: Record, practice: Practice, batch: TrainingBatch) -> int:
    """Try the best bids and a random one, and return the bid to go on with."""
    known = bid_inputs.bid_choice(view, practice.goal, new_importance(), False)
    size, tried, chosen = min(BIDS_TRIED, count(view.legal)), 0, -1
    stray = view.random_below(size) if view.random() < STRAY_SHARE else 0
    for number in range(size):
        untried = view.legal & ~tried
        bid = nth_bit(untried, view.random_below(count(untried)))
        if number < BIDS_TRIED - 1:
            sensible = untried & expert.options_of(view)
            bid = expert.rate_fully(settings, view, sensible or untried, bid, expert.WORTH)[0]
        tried, chosen = tried | 1 << bid, bid if number == stray else chosen
    for number in range(size):
        bid, row, end = (
            nth_bit(tried, number),
            batch.outcomes[row_of(batch, number)],
            practice.trial.table,
        )
        worth = try_option(practice, bid)
        effect = worth - utility(view, known.standing, score(view.round_, end, view.position))
        row[0], row[1], row[2] = bid, end.tricks[view.position], view.cards
        row[3], row[4] = effect / known.standing.unit, known.heeds_rivals
    _record_bids(batch, known, tried)
    return chosen


@episodes.collect_samples.register(View)
def _collect_samples(
    view: View, practice: Practice, batches: Batches, outcome: float
) -> tuple[int, float]:
    (cards, bids, quick_cards, quick_bids), seat = batches, practice.seats[view.position]
    settings, importance = expert.settings_at(seat.player[1]), new_importance()
    options, distils = expert.options_of(view), expert.suits_quick_network(view)
    if view.bidding:
        if view.hand and distils and has_room(quick_bids, options):
            bidder = quick_inputs.bid_features(view, practice.goal, importance)
            if not is_final(view, bidder.standing):
                _distil_bid(quick_bids, settings, view, bidder, options)
        if view.hand and practice.is_sampled and has_room(bids, view.legal):
            return _sample_bids(view, settings, practice, bids), np.nan
        return ask(seat, view), np.nan
    usual = ask(seat, view)
    if count(options) > 1 and (practice.is_sampled or has_room(quick_cards, options)):
        player = quick_inputs.card_features(view, practice.goal, importance)
        options = without_blunders(view, practice.goal, player.targets, options)
        if distils:
            _distil_card(quick_cards, settings, view, player, options)
        if practice.is_sampled and has_room(cards, options):
            known = card_inputs.card_choice(view, practice.goal, importance)
            outcome = _sample_cards(
                practice,
                cards,
                settings,
                view,
                known,
                options,
                usual,
                outcome,
                importance.whole,
                1.0,
            )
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
        games += [
            rules(schedule=random.integers(1, 13, random.integers(2, 7)), trump="turned")
            for _ in range(int(SHORT_SHARE * GAMES))
        ]
        return games + [_house_rules(random) for _ in range(GAMES - len(games))]
