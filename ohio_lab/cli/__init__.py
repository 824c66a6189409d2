"""Internal: the `ohio-lab` command. Each file imports late, so that `--help` is quick."""
