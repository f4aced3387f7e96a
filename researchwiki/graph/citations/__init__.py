"""Which source cites which."""
