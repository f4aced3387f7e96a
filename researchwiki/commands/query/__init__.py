"""`query`: a search, a model's answer and a saved question."""
