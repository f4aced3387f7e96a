"""Language helpers that several stages share. Pure functions on text."""
