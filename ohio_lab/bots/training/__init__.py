"""Internal: learning the networks' weights by playing."""
