"""Standing questions: each is looked at again when a new paper bears on it."""
