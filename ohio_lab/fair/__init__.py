"""Internal: what house rules would do to the games of club players, or of a group on a sheet."""
