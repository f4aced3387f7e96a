"""A module or a package for each command, with that command's own rules in it."""
