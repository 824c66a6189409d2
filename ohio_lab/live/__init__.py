"""Games with people in them, and their coach, in a notebook or a terminal."""
