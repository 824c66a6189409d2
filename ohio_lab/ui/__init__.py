"""Internal: the faces of a live table: Python, a notebook and a terminal."""
