"""Internal: the one-page bidding guide."""
