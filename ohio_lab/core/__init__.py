"""Internal: cards, bit sets, random streams, tricks and the compiler settings."""
