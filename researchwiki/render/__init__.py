"""Turns records into the text of pages and snapshots. No model, no network, and no file is touched here."""
