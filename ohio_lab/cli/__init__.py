"""Internal: one thin file a command. The commands and their flags are public."""
