"""Finds sources and passages. It reads the index and the vault, and writes only to the cache."""
