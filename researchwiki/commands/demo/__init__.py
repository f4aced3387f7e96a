"""`demo`: a workspace of invented papers."""
