"""Internal: Peskac's runs and advice."""
