"""Which writer a run uses."""

import os

from researchwiki.settings.schema import Settings, WriterName


def writer_name(settings: Settings, asked: WriterName | None = None) -> WriterName:
    if asked:
        return asked
    if settings.writer != "auto":
        return settings.writer
    return "claude" if os.environ.get("ANTHROPIC_API_KEY", "").strip() else "extractive"
