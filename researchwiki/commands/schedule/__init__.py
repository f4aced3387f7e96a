"""`schedule`: the daily run, started by the system."""
