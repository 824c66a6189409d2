"""Internal: Ohio's rules of play and its house rules."""
