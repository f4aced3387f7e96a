"""The formats in which reference managers and catalogues export a library, one to a module."""
