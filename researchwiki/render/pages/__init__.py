"""One module for each kind of page: which pages exist, and what their templates are given."""
