"""Has a model explain a concept, the themes of the wiki, or what it has learnt."""
