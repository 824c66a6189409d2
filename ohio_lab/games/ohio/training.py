"""Self-play that turns deals of Ohio into lessons.

One seat of each deal is the learner. At each of its decisions, its options are played out on the
same hidden cards, so the differences between them carry little luck.
"""

import numpy as np

from ohio_lab.ai.gradients import Batch, TrainingBatch, empty_batch
from ohio_lab.cards.sets import DECK, DECK_SIZE, NO_CARD, suit_cards
from ohio_lab.cards.streams import (
    BOTS_STREAM,
    CARDS_STREAM,
    deal_stream,
    draw,
    scale_below,
    scale_to_fraction,
)
from ohio_lab.compiler.bits import count, first_bit, nth_bit
from ohio_lab.compiler.jit import Record, inline, jit, kernel, records
from ohio_lab.compiler.memory import copy_record
from ohio_lab.compiler.vectors import store
from ohio_lab.games.ohio import expert, features
from ohio_lab.games.ohio.counter import choose_bid
from ohio_lab.games.ohio.expert import MISS_OUTPUTS
from ohio_lab.games.ohio.novice import counted_tricks
from ohio_lab.games.ohio.play import apply_move, score
from ohio_lab.games.ohio.rules import PRESETS, Rules
from ohio_lab.games.ohio.scoring import SYSTEMS
from ohio_lab.games.ohio.state import DEAL, MAX_CARDS
from ohio_lab.games.ohio.view import View, view_of
from ohio_lab.model.deals import shuffle, start_play
from ohio_lab.model.presets import rules
from ohio_lab.model.rules import rounds_of
from ohio_lab.model.steps import is_over

FREAK_SHARE = 0.08  # of learners' hands: self-play alone almost never deals long, solid suits
STRAY_SHARE = 0.1  # of learners' bids: search and hooks ask how to play for an unlikely bid
STRANGER_SHARE = 0.2  # of deals: opponents may bid like simpler players, as real ones do
BIDS_TRIED = 4
MAX_EMPHASIS = 3.0


def play_episodes(
    networks: np.recarray, rounds: np.recarray, seed: int, first: int, episodes: int
) -> dict[str, TrainingBatch]:
    """Play `episodes` deals under rounds drawn from `rounds`, and return each network's lessons."""
    lessons = {
        "card": empty_batch(
            expert.SHAPES["card"], episodes * MAX_CARDS, episodes * MAX_CARDS**2 // 2
        ),
        "bid": empty_batch(expert.SHAPES["bid"], episodes, episodes * BIDS_TRIED),
    }
    _play_episodes(networks, rounds, records(DEAL, 2), seed, first, episodes, *lessons.values())
    return lessons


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


@jit
def _deal_freak(round: Record, deal: Record, learner: int, stream: int) -> None:
    """Redeal with a freak hand for the learner. The others' hands are fair, given that one."""
    stock = DECK if deal.table.turned == NO_CARD else DECK & ~(1 << deal.table.turned)
    deal.hands[learner] = _freak_hand(round, stock, deal.table.trumps, draw(stream, 0))
    stock &= ~deal.hands[learner]
    for position in range(round.players):
        if position != learner:
            deal.hands[position] = 0
            for _ in range(round.cards):
                bit = 1 << nth_bit(stock, scale_below(draw(stream, count(stock)), count(stock)))
                deal.hands[position] |= bit
                stock ^= bit


@jit
def _strangers_bid(view: View, usual: int) -> int:
    style = view.random_below(3)
    if style == 0:
        return view.nearest_bid(counted_tricks(view))
    return choose_bid(view, 0.0) if style == 1 else usual


@inline
def _keep_decision(lessons: TrainingBatch, survey: expert.Survey, size: int) -> None:
    for suit in range(4):
        store(lessons.suits[lessons.filled[0], suit], expert.suit_inputs(survey, suit))
    lessons.sizes[lessons.filled[0]] = size
    lessons.filled[0] += 1
    lessons.filled[1] += size


@jit
def _study_bids(
    networks: Record, round: Record, deal: Record, trial: Record, lessons: TrainingBatch
) -> int:
    """Try the best bids and a random one, and return the bid to go on with."""
    view = view_of(round, deal)
    survey, untried = expert.survey_of(view, False), view.legal
    size, chosen = min(BIDS_TRIED, count(untried)), -1
    stray = view.random_below(size) if view.random() < STRAY_SHARE else 0
    for number in range(size):
        bid = nth_bit(untried, view.random_below(count(untried)))
        if number < BIDS_TRIED - 1:
            sensible = untried & expert.options_of(view)
            bid = expert.rate(networks, view, sensible if sensible else untried, bid, False)[0]
        untried ^= 1 << bid
        chosen = bid if number == stray else chosen
        try_move(networks, round, deal, trial, bid)
        row = lessons.filled[1] + number
        store(lessons.options[row], expert.bid_inputs(survey, bid))
        lessons.outcomes[row, 0] = bid
        lessons.outcomes[row, 1] = trial.table.tricks[view.position]
        lessons.outcomes[row, 2] = round.cards
    store(lessons.states[lessons.filled[0]], expert.bid_state_inputs(survey))
    _keep_decision(lessons, survey, size)
    return chosen


@jit
def _study_cards(
    networks: Record,
    round: Record,
    deal: Record,
    trial: Record,
    lessons: TrainingBatch,
    known: float,
) -> tuple[int, float]:
    """Try every card. Return the usual one and its score, which `known` gives if it is a number."""
    view = view_of(round, deal)
    options, usual = expert.options_of(view), expert.best_move(networks, view)
    if count(options) == 1:
        return usual, known
    survey, size, start = expert.survey_of(view, False), count(options), lessons.filled[1]
    stake = features.stake_of(view, view.bid)
    informative = False
    for row in range(start, start + size):
        card = first_bit(options)
        options &= options - 1
        points = known
        if card != usual or np.isnan(known):
            try_move(networks, round, deal, trial, card)
            points = score(round, trial.table, view.position)
        known = points if card == usual else known
        store(lessons.options[row], expert.card_inputs(survey, card))
        lessons.outcomes[row, 0] = points / stake
        lessons.outcomes[row, 1] = min((stake / features.stake_of(view, 1)) ** 0.5, MAX_EMPHASIS)
        informative |= lessons.outcomes[row, 0] != lessons.outcomes[start, 0]
    if informative:
        store(lessons.states[lessons.filled[0]], expert.card_state_inputs(survey))
        _keep_decision(lessons, survey, size)
    return usual, known


@kernel
def _play_episodes(
    all_networks: np.ndarray,
    rounds: np.ndarray,
    deals: np.ndarray,
    seed: int,
    first: int,
    episodes: int,
    card_lessons: TrainingBatch,
    bid_lessons: TrainingBatch,
) -> None:
    networks, deal, trial = all_networks[0], deals[0], deals[1]
    for episode in range(first, first + episodes):
        choices = deal_stream(seed, episode, 1, CARDS_STREAM)
        round = rounds[scale_below(draw(choices, 0), len(rounds))]
        learner = scale_below(draw(choices, 1), round.players)
        cards_stream = deal_stream(seed, episode, 0, CARDS_STREAM)
        shuffle(round, deal, cards_stream)
        start_play(round, deal, deal_stream(seed, episode, 0, BOTS_STREAM))
        if scale_to_fraction(draw(choices, 2)) < FREAK_SHARE:
            _deal_freak(round, deal, learner, draw(choices, 3))

        has_strangers = scale_to_fraction(draw(choices, 4)) < STRANGER_SHARE

        known = np.nan
        while not is_over(deal.table):
            view = view_of(round, deal)
            if view.position != learner:
                move = expert.best_move(networks, view)
                move = _strangers_bid(view, move) if has_strangers and view.bidding else move
            elif view.bidding:
                move = _study_bids(networks, round, deal, trial, bid_lessons)
            else:
                move, known = _study_cards(networks, round, deal, trial, card_lessons, known)
            apply_move(round, deal, move)


def bid_loss(batch: Batch, outputs: np.ndarray) -> tuple[float, np.ndarray]:
    """Lose the log-likelihood of the tricks that each bid brought."""
    bids, tricks, cards = batch.outcomes.astype(np.int8).T
    possible = (np.arange(MISS_OUTPUTS, dtype=np.int8) + bids[:, None]) & (MISS_OUTPUTS - 1)
    possible = possible <= cards[:, None]
    logits = np.where(possible, outputs, np.float32(-np.inf))
    logits -= logits.max(axis=1, keepdims=True)
    chance = np.exp(np.maximum(logits, np.float32(-30)))
    chance /= chance.sum(axis=1, keepdims=True)
    happened = np.arange(len(bids)), (tricks - bids) % MISS_OUTPUTS
    value = -float(np.log(chance[happened]).mean())
    chance[happened] -= 1
    return value, chance / np.float32(len(bids))


LOSSES = {"bid": bid_loss}


@jit
def try_move(networks: Record, round: Record, deal: Record, trial: Record, move: int) -> None:
    copy_record(trial, deal)
    apply_move(round, trial, move)
    while not is_over(trial.table):
        apply_move(round, trial, expert.best_move(networks, view_of(round, trial)))


ROUNDS = 3000
DEFAULT_SHARE, PRESET_SHARE = 0.45, 0.2


def _house_round(random: np.random.Generator) -> Rules:
    players = int(random.choice([3, 4, 5, 6, 7], p=[0.22, 0.36, 0.16, 0.13, 0.13]))
    simultaneous = random.random() < 0.15
    scoring: dict = {"system": random.choice(list(SYSTEMS))}
    if random.random() < 0.25:
        scoring |= {
            "made": random.choice([1, 3, 10, 30]),
            "per_trick": random.choice([-1, 0, 1, 2]),
        }
    return rules(
        players=players,
        schedule=[random.integers(1, DECK_SIZE // players + 1)],
        trump=random.choice(["turned", "random", "none"], p=[0.5, 0.25, 0.25]),
        hook=bool(not simultaneous and random.random() < 0.4),
        bidding="simultaneous" if simultaneous else "in-turn",
        first_lead="dealer" if random.random() < 0.2 else "after-dealer",
        must_trump=bool(random.random() < 0.2),
        scoring=scoring,
        nil_bonus=random.choice([5, 20, 30, 50, 100]) if random.random() < 0.3 else None,
        nil_rounds="all",
    )


def curriculum(house_rules: Rules | None, seed: int) -> np.recarray:
    """Return rounds to draw from evenly."""
    if house_rules:
        return rounds_of(house_rules)
    random = np.random.default_rng([seed, 1])
    default = [rules()]
    presets = [rules(name, players=players) for name in PRESETS for players in range(3, 8)]
    rounds = []
    for games, share in ((default, DEFAULT_SHARE), (presets, PRESET_SHARE)):
        pool = np.concatenate([rounds_of(game) for game in games])
        rounds.append(np.resize(pool, int(share * ROUNDS)))
    rest = ROUNDS - sum(map(len, rounds))
    rounds += [rounds_of(_house_round(random)) for _ in range(rest)]
    return np.concatenate(rounds).view(np.recarray)
