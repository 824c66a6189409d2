"""Internal: bots, networks, search and training, for any game."""
