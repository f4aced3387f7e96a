"""`table`: the reader's own columns over chosen sources."""
