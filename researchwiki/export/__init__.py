"""`export/`: what a dashboard reads. It holds no full text and nothing private."""
