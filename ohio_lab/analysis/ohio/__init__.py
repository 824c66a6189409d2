"""Internal: the tables and charts of a run of Ohio."""
