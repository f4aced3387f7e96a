"""Who can answer a task. Each is loaded only when it is used, because an SDK is slow to import."""

from importlib import import_module

from researchwiki.llm.providers.base import Provider
from researchwiki.settings.schema import ModelSettings

_CLASSES = {
    "claude": "Claude",
    "ollama": "Ollama",
    "openai": "OpenAICompatible",
    "command": "Command",
    "agent": "Agent",
}


def open_provider(name: str, settings: ModelSettings, connect_seconds: float) -> Provider:
    """Checks its key and address, and opens no connection."""
    provider: Provider = getattr(import_module(f"{__name__}.{name}"), _CLASSES[name])(settings, connect_seconds)
    return provider
