"""`doctor`: numbered checks. Each yields faults that name their remedy, and some carry a repair."""
