"""Internal: self-play for the learned bots."""
