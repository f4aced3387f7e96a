"""LaTeX as TeX reads it: tokens, then macros, conditionals and included files."""
