"""`doctor`: checks a workspace, and repairs what is safe to repair."""
