"""Internal: the topics of `study`. Each says what to count, and how to show it."""
