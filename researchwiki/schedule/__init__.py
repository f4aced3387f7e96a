"""Timers of the system's service manager, and the environment that they run in."""
