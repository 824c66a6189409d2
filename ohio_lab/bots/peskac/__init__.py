"""Internal: the built-in bots as they play Minuses and Sevens."""
