"""`compose`: a survey or a comparison, drafted from published statements."""
