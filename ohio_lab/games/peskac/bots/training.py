"""What Peskac's networks learn from: the deals, and each decision's trials."""

from ohio_lab.bots.training import episodes
from ohio_lab.bots.training.episodes import Batches, Practice, card_sampler, distiller, has_room
from ohio_lab.bots.training.part import Trainer
from ohio_lab.cards.streams import draw, scale_to_fraction
from ohio_lab.compiler.bits import count
from ohio_lab.compiler.jit import Record
from ohio_lab.core.deals import shuffle
from ohio_lab.core.presets import rules
from ohio_lab.core.rules import GameRules, rounds_of
from ohio_lab.core.view import ask
from ohio_lab.games.peskac.bots import expert, minuses_inputs, quick_inputs, sevens_inputs
from ohio_lab.games.peskac.bots.standings import Situation, prospects_of
from ohio_lab.games.peskac.rules.dtypes import MINUSES, ROUND, SEVENS
from ohio_lab.games.peskac.rules.house_rules import ACES
from ohio_lab.games.peskac.rules.minuses import KING_OF_SPADES, SPADES
from ohio_lab.games.peskac.rules.view import PeskacView

SEVENS_STAKE = 2.0  # standard deviations that count as a reward of 1, since one card can swing more
OWN_DEALS = 60  # in the curriculum, beside one for each option of Sevens
# Whether to take K♠ now or to bare it is a rare choice with much luck in it, so it needs practice.
SHORT_KING_SHARE, KING_EMPHASIS = 0.25, 3.0


@episodes.vary_deal.register(ROUND)
def _deal_short_king(round: Record, deal: Record, learner: int, stream: int) -> None:
    """Now and then, shuffle until the learner holds K♠ with few guards. The rest stays fair."""
    tries = 0
    while round.kind == MINUSES and scale_to_fraction(draw(stream, 0)) < SHORT_KING_SHARE:
        if deal.hands[learner] & KING_OF_SPADES and 2 <= count(deal.hands[learner] & SPADES) <= 3:
            break
        tries += 1
        shuffle(round, deal, draw(stream, tries))


_sample_minuses = card_sampler(minuses_inputs.INPUTS, expert.rate)
_sample_sevens = card_sampler(sevens_inputs.INPUTS, expert.rate)
_distil_minuses = distiller(quick_inputs.MINUSES_FIELDS, expert.rate_fully)
_distil_sevens = distiller(quick_inputs.SEVENS_FIELDS, expert.rate_fully)


@episodes.collect_samples.register(PeskacView)
def _collect_samples(
    view: PeskacView, practice: Practice, batches: Batches, outcome: float
) -> tuple[int, float]:
    (minuses, sevens, quick_minuses, quick_sevens), seat = batches, practice.seats[view.position]
    settings, options = expert.settings_at(seat.player[1]), expert.options_of(view)
    usual, known = ask(seat, view), Situation(view, prospects_of(view, practice.goal))
    whole = known.prospects.whole
    if view.sevens:
        _distil_sevens(quick_sevens, settings, view, known, options)
        if practice.is_sampled and has_room(sevens, options):
            race = sevens_inputs.sevens_choice(view, known.prospects)
            outcome = _sample_sevens(
                practice,
                sevens,
                settings,
                view,
                race,
                options,
                usual,
                outcome,
                SEVENS_STAKE * whole,
                1.0,
            )
        return usual, outcome
    _distil_minuses(quick_minuses, settings, view, known, options)
    if practice.is_sampled and has_room(minuses, options):
        choice = minuses_inputs.minuses_choice(view, known.prospects)
        emphasis = KING_EMPHASIS if view.led and view.winners & KING_OF_SPADES else 1.0
        outcome = _sample_minuses(
            practice, minuses, settings, view, choice, options, usual, outcome, whole, emphasis
        )
    return usual, outcome


class PeskacTrainer(Trainer):
    """Each half has one network, which ranks its cards."""

    # It has no habits to tell weak rivals by, and play that suits strong ones beats those anyway.
    table_shares = 0.42, 0.06, 0.02, 0.28, 0.04, 0.04, 0.01, 0.13

    def curriculum(self, house_rules: GameRules | None, seed: int) -> list[GameRules]:
        """Return these rules, with a little Sevens under every option."""
        own_rules = house_rules or rules("peskac")
        others = [
            rules("sevens", ace=ace, play_gift=gift) for ace in ACES for gift in (False, True)
        ]
        own = [own_rules] * -(-OWN_DEALS // len(own_rules.hand_sizes))
        return own + (others if SEVENS in rounds_of(own_rules).kind else [])
