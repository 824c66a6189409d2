"""Internal: errors, text, files and progress, which every other folder uses."""
