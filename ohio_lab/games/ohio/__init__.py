"""Internal: Ohio and its house rules."""
