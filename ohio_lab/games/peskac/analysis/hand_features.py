"""The features of a hand of Minuses or Sevens."""

from ohio_lab.analysis.hand_features import (
    ACES,
    DEAL_POINTS,
    KINGS,
    TRICKS,
    CardFeature,
    HandFeatures,
    noted,
    size,
)
from ohio_lab.cards.sets import TWOS
from ohio_lab.games.peskac.rules.dtypes import PLAYERS
from ohio_lab.games.peskac.rules.house_rules import PeskacRules
from ohio_lab.games.peskac.rules.minuses import KING_OF_SPADES, SPADES
from ohio_lab.games.peskac.rules.sevens import SEVENS
from ohio_lab.render.result import Column

END_CARDS = {"low": ACES | KINGS, "high": TWOS | ACES, "either": ACES}  # nothing waits for these
TAKES_KING = Column("king_rate", "Takes K♠", ".1%")
PLACE, FIRST = Column("mean_place", "Place", ".2f"), Column("first_rate", "Finishes first", ".1%")


class PeskacHandFeatures(HandFeatures):
    def __init__(self, rules: PeskacRules) -> None:
        super().__init__(rules)
        self.features |= {
            "guards": CardFeature(
                "Other spades held with K♠",
                SPADES,
                of_suit=lambda suit: size(suit & KING_OF_SPADES) * (size(suit) - 1),
            ),
            "sevens": CardFeature("Sevens", SEVENS),
            "end_cards": CardFeature("End cards", END_CARDS[rules.ace]),
        }
        tricks, points = self.measures[TRICKS], self.measures[DEAL_POINTS]
        self.measures = {DEAL_POINTS: points}
        if "minuses" in rules.schedule:
            self.measures |= {TRICKS: tricks, TAKES_KING: lambda results: results["took_king"]}
        else:
            del self.features["tricks"]
            self.features["place"], self.outcome = noted("Place", "place", PLAYERS, 1), "place"
            self.measures |= {PLACE: lambda r: r["place"], FIRST: lambda r: r["place"] == 1}
