"""Internal: playing batches of games, counting what happens, and storing it."""
