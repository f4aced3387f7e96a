"""What is derived from texts and records with no model: links to code, concepts and citations."""
