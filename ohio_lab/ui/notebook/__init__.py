"""The table and the viewer in a notebook."""
