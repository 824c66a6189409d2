"""Internal: Peskac, a match of Minuses and Sevens."""
