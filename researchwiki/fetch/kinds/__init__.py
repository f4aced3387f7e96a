"""A module for each kind of source. `fetch/registry.py` lists them."""
