"""`review`: what waits for the reader's decision."""
