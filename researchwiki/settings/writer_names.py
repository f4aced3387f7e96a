"""The registry of providers. The command line reads this without loading the settings' schema."""

# By the name of its module under `llm/providers/`: what a page calls it.
PROVIDERS = {
    "claude": "Claude",
    "ollama": "Ollama",
    "openai": "an OpenAI-compatible server",
    "command": "your command",
    "agent": "your agent",
}
PROVIDER_NAMES = tuple(PROVIDERS)
WRITER_NAMES = ("extractive", *PROVIDERS)

ProviderName = str
WriterName = str  # a provider, or `extractive`
