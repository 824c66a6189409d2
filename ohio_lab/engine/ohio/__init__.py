"""Internal: what the engine keeps of a deal of Ohio, and how it reads a position."""
