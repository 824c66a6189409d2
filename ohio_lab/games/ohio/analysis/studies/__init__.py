"""Internal: the topics that `study` offers for Ohio."""

from ohio_lab.analysis.topic import CountedTopic, Studies, Topic
from ohio_lab.core.rules import GameRules
from ohio_lab.games.ohio.analysis.studies import bids, games, guide, hands
from ohio_lab.games.ohio.rules.house_rules import PRESETS
from ohio_lab.games.ohio.rules.scoring import SYSTEMS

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
    topics = TOPICS

    def skill_variants(self, rules: GameRules) -> dict[str, GameRules]:
        has_bonus = rules.as_options()["nil_bonus"] is not None
        # The preset `ohio` has a nil bonus, which the scoring system of that name lacks.
        labels = {name: f"{name}, no nil bonus" if name in PRESETS else name for name in SYSTEMS}
        return {"these rules, with nil bonus" if has_bonus else "these rules": rules} | {
            label: rules.with_options({"scoring": name, "nil_bonus": None})
            for name, label in labels.items()
        }
