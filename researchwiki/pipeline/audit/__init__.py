"""`audit`: checks a draft's citations against the sources of a workspace."""
