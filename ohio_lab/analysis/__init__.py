"""Internal: statistics, advice, charts and the report."""
