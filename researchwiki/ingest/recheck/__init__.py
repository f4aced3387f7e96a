"""Looks again at the wiki's papers, for new versions and retractions."""
