"""Ohio and its relatives, as shared code knows them."""

from dataclasses import fields
from importlib import import_module
from types import MappingProxyType
from typing import Any

from ohio_lab.ai.search import USUAL_RIVALS
from ohio_lab.base.errors import InputError
from ohio_lab.cards.notation import SUIT_NAMES, read_trump
from ohio_lab.cards.sets import NO_CARD
from ohio_lab.compiler.bits import count, first_bit
from ohio_lab.engine.tallies import NILS
from ohio_lab.games.ohio import (  # noqa: F401
    belief,
    counter,
    expert,
    novice,
    one_card,
    positions,
    reasons,
    results,
    rules,
    state,
)
from ohio_lab.games.ohio.scoring import SYSTEMS, Formula
from ohio_lab.games.ohio.view import View
from ohio_lab.model.game import CardGame, register
from ohio_lab.model.match import POINT
from ohio_lab.model.rules import GameRules, rounds_of, with_options


class Ohio(CardGame):
    name, usual_rules, presets = "ohio", rules.Rules(), rules.PRESETS
    round, table, deal, view = state.ROUND, state.TABLE, state.DEAL, View
    has_bids = True
    one_round = staticmethod(rules.single_round)

    read_position = staticmethod(positions.read_position)
    position_of = staticmethod(positions.position_of)
    describe_choice = staticmethod(positions.describe_choice)
    exact_outcomes = staticmethod(one_card.exact_outcomes)

    def score_limits(self, view: View, move: int) -> tuple[float, float]:
        points = view.round_.points[move if view.bidding else view.bid, : view.cards + 1] / POINT
        return points.min(), points.max()

    bots = MappingProxyType(
        {
            "novice": novice.move,
            "counter": counter.move,
            "casual": expert.casual_move,
            "expert": expert.move,
        }
    )
    networks, rivals = expert.SHAPES, USUAL_RIVALS

    @property
    def trainer(self) -> Any:
        return import_module(f"{__package__}.training")

    result, game_sums = results.RESULT, NILS + 1
    tally_shapes = staticmethod(results.tally_shapes)
    round_groups = staticmethod(results.round_groups)
    row_columns = staticmethod(results.row_columns)

    @property
    def codec(self) -> Any:
        return import_module(f"{__package__}.round").OhioCodec

    def replay(self, kind: str) -> Any:
        return import_module(f"{__package__}.round").OhioRound

    def look(self, kind: str) -> Any:
        return import_module(f"{__package__}.look").OhioLook

    set_up_options = ("cards", "trump", "dealer")

    def set_up_round(self, house_rules: Any, cards: int, trump: str | None) -> GameRules:
        if trump is None:
            return rules.single_round(house_rules, cards)
        trumps, turned = read_trump(trump)
        alone = rules.single_round(house_rules, cards, no_trump=trumps == 0)
        if turned == NO_CARD:
            suit = SUIT_NAMES[first_bit(trumps) >> 4] if trumps else "none"
            return with_options(alone, {"trump": suit})
        if cards * alone.players == count(rounds_of(alone)[0].deck):
            raise InputError(
                f"With {cards} cards each, no card is left to turn. Name a suit, or none."
            )
        return with_options(alone, {"trump": "turned"})

    coefficients = tuple(f"scoring.{key.name}" for key in fields(Formula) if key.name != "system")

    @property
    def run_class(self) -> Any:
        return import_module(f"{__package__}.run").OhioRun

    @property
    def vocabulary_class(self) -> Any:
        return import_module(f"{__package__}.vocabulary").OhioVocabulary

    @property
    def topics(self) -> Any:
        return import_module(f"{__package__}.studies").TOPICS

    def skill_variants(self, rules: Any) -> dict[str, Any]:
        own = "these rules" if rules.nil_bonus is None else "these rules, with nil bonus"
        # The preset `ohio` has a nil bonus, which the scoring system of that name lacks.
        labels = {
            name: f"{name}, no nil bonus" if name in self.presets else name for name in SYSTEMS
        }
        return {own: rules} | {
            label: with_options(rules, {"scoring": name, "nil_bonus": None})
            for name, label in labels.items()
        }


OHIO = Ohio()
register(OHIO)
