"""Internal: playing batches of games on threads, a cluster or a GPU."""
