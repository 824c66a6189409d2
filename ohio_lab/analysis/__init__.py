"""Internal: statistics, comparisons, advice, charts and the report."""
