"""Internal: a result as text, a chart or a page."""
