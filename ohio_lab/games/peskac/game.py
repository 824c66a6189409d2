"""Peskac, as shared code knows it."""

from importlib import import_module
from types import MappingProxyType
from typing import Any

from ohio_lab.games.peskac import (  # noqa: F401
    counter,
    expert,
    minuses,
    novice,
    positions,
    reasons,
    results,
    rules,
    sevens,
    state,
    worlds,
)
from ohio_lab.games.peskac.view import PeskacView
from ohio_lab.model.game import CardGame, register
from ohio_lab.model.rules import with_options


class Peskac(CardGame):
    name, usual_rules, presets = "peskac", rules.PeskacRules(), rules.PRESETS
    round, table, deal, view = state.ROUND, state.TABLE, state.DEAL, PeskacView

    read_position = staticmethod(positions.read_position)
    position_of = staticmethod(positions.position_of)
    describe_choice = staticmethod(positions.describe_choice)

    def score_limits(self, view: PeskacView, move: int) -> tuple[float, float]:
        if view.sevens:
            return sevens.WINNERS_POINTS >> state.PLAYERS - 1, sevens.WINNERS_POINTS
        return minuses.LOWEST, minuses.HIGHEST

    bots = MappingProxyType(
        {
            "novice": novice.move,
            "counter": counter.move,
            "casual": expert.casual_move,
            "expert": expert.move,
        }
    )
    networks = expert.SHAPES

    @property
    def trainer(self) -> Any:
        return import_module(f"{__package__}.training")

    result = results.RESULT
    tally_shapes = staticmethod(results.tally_shapes)
    round_groups = staticmethod(results.round_groups)
    row_columns = staticmethod(results.row_columns)

    kinds = state.KINDS

    def kind_of(self, house_rules: Any) -> str:
        return house_rules.schedule[0]

    @property
    def codec(self) -> Any:
        return import_module(f"{__package__}.round").PeskacCodec

    def replay(self, kind: str) -> Any:
        module = import_module(f"{__package__}.round")
        return module.SevensRound if kind == "sevens" else module.PeskacRound

    def look(self, kind: str) -> Any:
        module = import_module(f"{__package__}.look")
        return module.SevensLook if kind == "sevens" else module.MinusesLook

    has_reference_run = True

    @property
    def run_class(self) -> Any:
        return import_module(f"{__package__}.run").PeskacRun

    @property
    def vocabulary_class(self) -> Any:
        return import_module(f"{__package__}.vocabulary").PeskacVocabulary

    def skill_variants(self, rules: Any) -> dict[str, Any]:
        halves = {kind: [k for k in rules.schedule if k == kind] for kind in rules.schedule}
        alone = {kind: with_options(rules, {"schedule": deals}) for kind, deals in halves.items()}
        return {"whole match": rules} | alone


PESKAC = Peskac()
register(PESKAC)
