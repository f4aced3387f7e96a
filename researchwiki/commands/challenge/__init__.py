"""The evidence in the wiki against a claim, for `challenge`, and on either side of it, for `standing`."""
