"""Reads arXiv's HTML of a paper, and finds each of its blocks in the PDF."""
