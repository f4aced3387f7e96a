"""`discover`: finds papers on a topic."""
