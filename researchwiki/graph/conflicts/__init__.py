"""Where papers disagree."""
