"""Checks what a writer says against the passages that it cites."""
