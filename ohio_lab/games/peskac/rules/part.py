"""Peskac, as shared code knows it."""

from ohio_lab.core.game import CardGame, register
from ohio_lab.core.view import SeatView
from ohio_lab.games.peskac.rules import positions
from ohio_lab.games.peskac.rules.dtypes import DEAL, KINDS, ROUND, TABLE
from ohio_lab.games.peskac.rules.house_rules import PRESETS, PeskacRules
from ohio_lab.games.peskac.rules.results import PeskacResults
from ohio_lab.games.peskac.rules.view import PeskacView


class Peskac(CardGame):
    name, kinds, usual_rules, presets = "peskac", KINDS, PeskacRules(), PRESETS
    round, table, deal, view = ROUND, TABLE, DEAL, PeskacView
    results = PeskacResults()

    read_position = staticmethod(positions.read_position)
    position_of = staticmethod(positions.position_of)

    def first_position(self, view: SeatView) -> int:
        return int(view.table_.opener)


PESKAC = Peskac()
register(PESKAC)
