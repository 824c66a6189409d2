"""Internal: the topics that `study` offers for Ohio."""

from ohio_lab.analysis.topic import CountedTopic, Studies, Topic
from ohio_lab.core.rules import GameRules
from ohio_lab.games.ohio.analysis.studies import bids, games, guide, habits, hands
from ohio_lab.games.ohio.rules.scoring import SYSTEMS
from ohio_lab.render.result import MADE, Column

TOPICS: dict[str, Topic | CountedTopic] = {
    "bids": bids.SUCCESS,
    "calibration": bids.CALIBRATION,
    "cards": hands.CARDS,
    "trumps": hands.TRUMPS,
    "shapes": hands.SHAPES,
    "guide": guide.GUIDE,
    "styles": bids.STYLES,
    "nils": bids.NILS,
    "rounds": games.ROUNDS,
    "leads": games.LEADS,
}


class OhioStudies(Studies):
    topics, rates = TOPICS, (MADE, Column("nil_rate", "Bids that are nil", ".1%"))
    styles = (habits.NIL_PAY, habits.BIG_PAY)
    hands_by_style = staticmethod(habits.hands_by_style)
    habits = staticmethod(habits.habits_of)

    def skill_variants(self, rules: GameRules) -> dict[str, GameRules]:
        named = {name: rules.with_typed_options({"scoring": name}) for name in SYSTEMS}
        bare = named.pop("ohio").with_options({"nil_bonus": None})
        has_bonus = rules.as_options()["nil_bonus"] is not None
        own = "these rules, with nil bonus" if has_bonus else "these rules"
        return {own: rules, "ohio, no nil bonus": bare, **named}
