"""Keeps what a model wrote across papers current, within one allowance for each run."""
