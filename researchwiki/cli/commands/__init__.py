"""A module for each command, named as it is. `--help` imports them all, so each imports its stage when run."""
