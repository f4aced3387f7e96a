"""The files of a workspace: where they are, and how they are read and written."""
