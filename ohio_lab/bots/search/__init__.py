"""Internal: the search behind `master` and advice."""
