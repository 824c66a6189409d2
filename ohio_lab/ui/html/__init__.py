"""Internal: the table drawn as HTML and SVG."""
