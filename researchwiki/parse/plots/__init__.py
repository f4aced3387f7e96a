"""Reads the points of a vector plot from its paths and its axis ticks."""
