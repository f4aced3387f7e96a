"""Looks for a statement's support in a whole paper."""
