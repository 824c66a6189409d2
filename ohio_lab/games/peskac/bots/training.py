"""What Peskac's networks learn from: the deals, and each decision's trials."""

from typing import Any

import numpy as np

from ohio_lab.bots.search import roll_out
from ohio_lab.bots.training import episodes
from ohio_lab.bots.training.episodes import has_room, keep_decision
from ohio_lab.bots.training.part import Trainer
from ohio_lab.cards.streams import draw, scale_to_fraction
from ohio_lab.compiler.bits import count, nth_bit
from ohio_lab.compiler.jit import Record, inline
from ohio_lab.compiler.vectors import store
from ohio_lab.core.deals import shuffle
from ohio_lab.core.presets import rules
from ohio_lab.core.rules import GameRules
from ohio_lab.core.view import ask
from ohio_lab.games.peskac.bots import expert, minuses_features, sevens_features
from ohio_lab.games.peskac.rules.dtypes import MINUSES, ROUND
from ohio_lab.games.peskac.rules.house_rules import ACES
from ohio_lab.games.peskac.rules.minuses import KING_OF_SPADES, SPADES
from ohio_lab.games.peskac.rules.view import view_of

MINUSES_STAKE, SEVENS_STAKE = 14, 24  # the points that count as a reward of 1
OWN_DEALS = 30  # in the curriculum, beside one for each option of Sevens
# Whether to take K♠ now or to bare it is a rare choice with much luck in it, so it needs practice.
SHORT_KING_SHARE, KING_EMPHASIS = 0.4, 3


@episodes.vary_deal.register(ROUND)
def _deal_short_king(round: Record, deal: Record, learner: int, stream: int) -> None:
    """Now and then, shuffle until the learner holds K♠ with few guards. The rest stays fair."""
    tries = 0
    while round.kind == MINUSES and scale_to_fraction(draw(stream, 0)) < SHORT_KING_SHARE:
        if deal.hands[learner] & KING_OF_SPADES and 2 <= count(deal.hands[learner] & SPADES) <= 3:
            break
        tries += 1
        shuffle(round, deal, draw(stream, tries))


def _student(suit_inputs: Any, state_inputs: Any, option_inputs: Any, stake: int) -> Any:
    @inline
    def try_cards(
        round: Record, deal: Record, trial: Record, seats: np.ndarray, batch: Any
    ) -> None:
        """Play out every card, and keep the decision if the choice mattered."""
        view, start, matters = view_of(round, deal), batch.filled[1], False
        options = expert.options_of(view)
        if count(options) == 1 or not has_room(batch, count(options)):
            return
        may_take_king = view.led != 0 and view.winners & KING_OF_SPADES != 0
        for number in range(count(options)):
            card, row = nth_bit(options, number), start + number
            roll_out(round, deal, trial, seats, card)
            batch.outcomes[row, 0] = trial.table.points[view.position] / stake
            batch.outcomes[row, 1] = KING_EMPHASIS if may_take_king else 1
            matters |= batch.outcomes[row, 0] != batch.outcomes[start, 0]
            store(batch.options[row], option_inputs(view, card))
        if matters:
            for suit in range(4):
                store(batch.suits[batch.filled[0], suit], suit_inputs(view, suit))
            store(batch.states[batch.filled[0]], state_inputs(view))
            keep_decision(batch, count(options))

    return try_cards


_study_minuses, _study_sevens = (
    _student(inputs.suit_features, inputs.state_features, inputs.option_features, stake)
    for inputs, stake in ((minuses_features, MINUSES_STAKE), (sevens_features, SEVENS_STAKE))
)


@episodes.collect_samples.register(ROUND)
def _collect_samples(
    round: Record, deal: Record, trial: Record, seats: np.ndarray, batches: Any, outcome: float
) -> tuple[int, float]:
    view = view_of(round, deal)
    if view.sevens:
        _study_sevens(round, deal, trial, seats, batches[1])
    else:
        _study_minuses(round, deal, trial, seats, batches[0])
    return ask(seats[view.position], view), np.nan


class PeskacTrainer(Trainer):
    """Each half has one network, which ranks its cards."""

    def curriculum(self, house_rules: GameRules | None, seed: int) -> list[GameRules]:
        """Return these rules, with a little Sevens under every option."""
        own_rules = house_rules or rules("peskac")
        schedule = own_rules.as_options()["schedule"]
        others = [
            rules("sevens", ace=ace, play_gift=gift) for ace in ACES for gift in (False, True)
        ]
        own = [own_rules] * -(-OWN_DEALS // len(schedule))
        return own + (others if "sevens" in schedule else [])
