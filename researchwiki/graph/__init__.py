"""What is derived across sources, with no model: concepts, citations, claims, results and conflicts."""
