"""Who can answer a task. A provider is a module here with a `PROVIDER`, and a line in `settings/writer_names.py`."""

from importlib import import_module

from researchwiki.llm.providers.base import Provider
from researchwiki.settings.schema import Settings


def open_provider(name: str, settings: Settings, model: str | None) -> Provider:
    """Checks its key and address, and opens no connection. It is imported only now, because an SDK is slow to load."""
    provider: Provider = import_module(f"{__name__}.{name}").PROVIDER(settings, model)
    return provider
