"""`challenge`: the evidence in the wiki against a claim."""
