"""Which provider and model answer each kind of task."""

import os

from researchwiki.errors import InvalidRequest
from researchwiki.settings.schema import Route, Settings, TaskKind
from researchwiki.settings.writer_names import WRITER_NAMES, WriterName


def route_for(settings: Settings, kind: TaskKind, asked: WriterName | None = None) -> Route | None:
    """None means no model. `--writer` wins over the kind's own setting, and that over `writer`."""
    own: Route | None = getattr(settings.tasks, kind)
    if own and asked in (None, own.provider):
        return None if own.provider == "extractive" else own
    name = asked or settings.writer
    if name not in ("auto", *WRITER_NAMES):
        raise InvalidRequest(f"There is no writer {name}.", f"Choose one of {', '.join(WRITER_NAMES)}.")
    if name == "auto":
        name = "claude" if os.environ.get("ANTHROPIC_API_KEY", "").strip() else "extractive"
    return None if name == "extractive" else Route(provider=name)


def council_for(settings: Settings, asked: WriterName | None = None) -> tuple[Route, ...]:
    """The council's writers, unless `--writer` names a provider that has no seat on it."""
    writers = settings.council.writers
    return writers if asked is None or any(route.provider == asked for route in writers) else ()


def writer_name(settings: Settings, asked: WriterName | None = None) -> str:
    """Who writes a source's record."""
    if council_for(settings, asked):
        return "council"
    route = route_for(settings, "write", asked)
    return route.provider if route else "extractive"
