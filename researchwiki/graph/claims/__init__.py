"""How each claim stands among the others."""
