"""Keeps sources in step with the apps in which the reader collects and marks them."""
