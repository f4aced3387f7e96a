"""The writers that a flag or a setting can name. The command line reads this without loading the settings' schema."""

from typing import Literal, get_args

ProviderName = Literal["claude", "ollama", "openai", "command", "agent"]
WriterName = Literal["extractive", ProviderName]

PROVIDER_NAMES: tuple[ProviderName, ...] = get_args(ProviderName)
WRITER_NAMES: tuple[WriterName, ...] = get_args(WriterName)
