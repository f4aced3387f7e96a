"""Invented sample papers, for a first look at the product with no network and no key."""
