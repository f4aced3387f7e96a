"""Claims across sources: scores, canonical claims, comparisons, conflicts and gaps. Nothing here calls a model."""
