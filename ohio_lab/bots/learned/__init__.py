"""Internal: the networks behind `expert`."""
