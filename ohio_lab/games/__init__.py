"""Internal: each game's rules, and what a player sees."""
