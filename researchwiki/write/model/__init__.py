"""The writer that asks a language model: what it is shown, and how its reply becomes a Draft."""
