"""Internal: the bots that play Ohio."""
