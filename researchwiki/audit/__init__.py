"""Checks the citations of a draft against the sources that it cites."""
