"""Compiles papers into a checked Obsidian wiki."""
