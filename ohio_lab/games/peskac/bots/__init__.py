"""Internal: the bots that play Peskac."""
