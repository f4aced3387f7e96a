"""Calls to language models, for any purpose: providers, retries, spending caps, stored replies and the call log."""
