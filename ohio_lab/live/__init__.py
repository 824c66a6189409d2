"""Games with people in them: the session and its coach, and a notebook and a terminal face."""
