"""Three-way merges of a page with the reader's edits."""
