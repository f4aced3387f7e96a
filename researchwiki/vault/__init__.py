"""The pages on disk, which the reader may have edited, renamed, moved or deleted."""
