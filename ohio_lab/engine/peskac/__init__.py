"""Internal: what the engine keeps of a deal of Peskac, and how it reads a position."""
