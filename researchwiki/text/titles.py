"""A work's short name."""


def short_title(title: str) -> str | None:
    """`ReAct`, from `ReAct: Synergizing Reasoning and Acting`."""
    name, colon, _ = title.partition(": ")
    return name if colon and len(name.split()) <= 3 and len(name) > 2 else None
