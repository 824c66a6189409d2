"""The table and the review in a terminal."""
