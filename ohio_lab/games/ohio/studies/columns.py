"""Columns that several topics have."""

from ohio_lab.stats.display import Column

HAND_SIZE = Column("cards", "Cards in hand")
CASES = Column("n", "Cases")
TRICKS = Column("mean_tricks", "Tricks taken", ".2f")
DEAL_POINTS = Column("mean_score", "Points a deal", ".1f")
