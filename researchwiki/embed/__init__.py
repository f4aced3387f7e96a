"""Turns text into vectors with a small model that runs on this computer."""
