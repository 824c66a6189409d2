"""Internal: the topics that `study` offers for Ohio."""
