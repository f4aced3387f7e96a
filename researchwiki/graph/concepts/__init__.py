"""Which names are one concept, and which sources use it."""
