"""Self-play that turns deals of Peskac into lessons, just as `episodes` does for Ohio."""

import numpy as np

from ohio_lab.ai.gradients import Loss, TrainingBatch, empty_batch
from ohio_lab.cards.streams import CARDS_STREAM, deal_stream, draw, scale_below, scale_to_fraction
from ohio_lab.compiler.bits import count, first_bit
from ohio_lab.compiler.jit import Record, inline, jit, kernel, records
from ohio_lab.compiler.memory import copy_record
from ohio_lab.compiler.vectors import store
from ohio_lab.games.peskac import counter, expert, minuses_features, sevens_features
from ohio_lab.games.peskac.play import apply_move, is_over
from ohio_lab.games.peskac.rules import ACES, PeskacRules
from ohio_lab.games.peskac.state import CARDS, DEAL, KINDS, PLAYERS
from ohio_lab.games.peskac.view import PeskacView, view_of
from ohio_lab.model.deals import shuffle, start_play
from ohio_lab.model.presets import rules
from ohio_lab.model.rules import rounds_of

STRANGER_SHARE = 0.15  # of deals: opponents play as `counter`, since real ones are not experts
MINUSES_STAKE, SEVENS_STAKE = 14, 24  # the points that count as a reward of 1
MOST_DECISIONS, MOST_OPTIONS = 2 * CARDS, 10 * CARDS  # an episode; its later ones may be skipped


def play_episodes(
    networks: np.recarray, rounds: np.recarray, seed: int, first: int, episodes: int
) -> dict[str, TrainingBatch]:
    """Play `episodes` deals under rounds drawn from `rounds`, and return each network's lessons."""
    room = episodes * MOST_DECISIONS, episodes * MOST_OPTIONS
    lessons = {kind: empty_batch(expert.SHAPES[kind], *room) for kind in KINDS}
    _play_episodes(networks, rounds, records(DEAL, 2), seed, first, episodes, *lessons.values())
    return lessons


@inline
def _keep(lessons: TrainingBatch, view: PeskacView, options: int) -> None:
    decision, row = lessons.filled
    for suit in range(4):
        if view.sevens:
            store(lessons.suits[decision, suit], sevens_features.suit_features(view, suit))
        else:
            store(lessons.suits[decision, suit], minuses_features.suit_features(view, suit))
    state = (
        sevens_features.state_features(view)
        if view.sevens
        else minuses_features.state_features(view)
    )
    store(lessons.states[decision], state)
    lessons.sizes[decision] = count(options)
    lessons.filled[0] += 1
    lessons.filled[1] += count(options)
    while options:
        card = first_bit(options)
        options &= options - 1
        if view.sevens:
            store(lessons.options[row], sevens_features.option_features(view, card))
        else:
            store(lessons.options[row], minuses_features.option_features(view, card))
        row += 1


@jit
def _study(
    networks: Record, round: Record, deal: Record, trial: Record, lessons: TrainingBatch
) -> None:
    """Play out every card, and keep the decision if the choice mattered."""
    view, start = view_of(round, deal), lessons.filled[1]
    options = untried = expert.options_of(view)
    end, informative = start + count(options), False
    if count(options) == 1 or end > len(lessons.options) or lessons.filled[0] == len(lessons.sizes):
        return
    for row in range(start, end):
        try_move(networks, round, deal, trial, first_bit(untried))
        untried &= untried - 1
        stake = SEVENS_STAKE if view.sevens else MINUSES_STAKE
        lessons.outcomes[row, 0] = trial.table.points[view.position] / stake
        lessons.outcomes[row, 1] = 1.0
        informative |= lessons.outcomes[row, 0] != lessons.outcomes[start, 0]
    if informative:
        _keep(lessons, view, options)


@kernel
def _play_episodes(
    all_networks: np.ndarray,
    rounds: np.ndarray,
    deals: np.ndarray,
    seed: int,
    first: int,
    episodes: int,
    minuses_lessons: TrainingBatch,
    sevens_lessons: TrainingBatch,
) -> None:
    networks, deal, trial = all_networks[0], deals[0], deals[1]
    for episode in range(first, first + episodes):
        choices = deal_stream(seed, episode, 1, CARDS_STREAM)
        round = rounds[scale_below(draw(choices, 0), len(rounds))]
        learner = scale_below(draw(choices, 1), PLAYERS)
        has_strangers = scale_to_fraction(draw(choices, 2)) < STRANGER_SHARE
        shuffle(round, deal, deal_stream(seed, episode, 0, CARDS_STREAM))
        start_play(round, deal, 0)
        while not (is_over(deal.table) or deal.table.places[learner]):
            view = view_of(round, deal)
            if view.position == learner:
                _study(
                    networks, round, deal, trial, sevens_lessons if view.sevens else minuses_lessons
                )
            is_stranger = has_strangers and view.position != learner
            move = counter.choose_card(view) if is_stranger else expert.best_move(networks, view)
            apply_move(round, deal, move)


def curriculum(house_rules: PeskacRules, seed: int) -> np.recarray:
    """Return the deals of these rules, with a little Sevens under every other option."""
    others = [rules("sevens", ace=ace, play_gift=gift) for ace in ACES for gift in (False, True)]
    own = np.resize(rounds_of(house_rules), 30)
    extra = [rounds_of(game) for game in others if "sevens" in house_rules.schedule]
    return np.concatenate([own, *extra]).view(np.recarray)


LOSSES: dict[str, Loss] = {}


@jit
def try_move(networks: Record, round: Record, deal: Record, trial: Record, move: int) -> None:
    copy_record(trial, deal)
    apply_move(round, trial, move)
    while not is_over(trial.table):
        apply_move(round, trial, expert.best_move(networks, view_of(round, trial)))
