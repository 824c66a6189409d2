"""Internal: questions that take many simulations, each answered with a table and a chart."""
