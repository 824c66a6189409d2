"""Internal: one folder for each game, which registers itself."""
