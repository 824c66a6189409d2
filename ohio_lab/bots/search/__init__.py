"""Internal: search over the ways in which the hidden cards may lie."""
