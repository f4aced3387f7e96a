"""`rewrite`: records written, checked or parsed again."""
