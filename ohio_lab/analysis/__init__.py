"""Internal: runs, comparisons, advice, studies and training runs."""
