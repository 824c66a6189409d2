"""Internal: strategies, and the means to write one."""
