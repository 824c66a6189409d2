"""Internal: batch loops, threads, tallies, records and a run's folder."""
