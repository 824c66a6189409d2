"""Internal: cards, sets of them, tricks, shuffling, notation and random streams."""
