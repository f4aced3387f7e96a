"""Three-way merge of a page: what we last rendered, what the reader has, and what we render now."""
