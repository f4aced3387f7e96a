"""The local models: one embeds a text, and one reranks passages."""
