"""arXiv's new papers: listing them, ranking them and choosing each day's few."""
