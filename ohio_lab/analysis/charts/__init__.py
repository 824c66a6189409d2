"""Internal: charts. Each takes an optional Axes, and returns the one that it drew on."""
