"""Drafts a survey or a comparison from published statements, with every sentence cited."""
