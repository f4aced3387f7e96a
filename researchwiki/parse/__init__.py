"""Turns the bytes of a source into a Document."""
