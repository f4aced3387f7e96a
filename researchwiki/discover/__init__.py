"""Rounds of arXiv searches and citation following on one topic."""
