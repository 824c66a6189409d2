"""Internal: what is kept on disk: deal records and run folders."""
