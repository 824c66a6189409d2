"""Ohio and its relatives, as shared code knows them."""

from ohio_lab.core.game import CardGame, register
from ohio_lab.games.ohio.rules import habits, positions  # noqa: F401  (habits registers a step)
from ohio_lab.games.ohio.rules.dtypes import DEAL, ROUND, TABLE
from ohio_lab.games.ohio.rules.house_rules import PRESETS, Rules
from ohio_lab.games.ohio.rules.results import OhioResults
from ohio_lab.games.ohio.rules.view import View


class Ohio(CardGame):
    name, kinds, usual_rules, presets = "ohio", ("ohio",), Rules(), PRESETS
    round, table, deal, view = ROUND, TABLE, DEAL, View
    results, has_bids = OhioResults(), True

    read_position = staticmethod(positions.read_position)
    position_of = staticmethod(positions.position_of)


OHIO = Ohio()
register(OHIO)
