"""The writer that needs no model: it picks the paper's own sentences by rule."""
