"""Internal: Peskac's rules of play and its house rules."""
