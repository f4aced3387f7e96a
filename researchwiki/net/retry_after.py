"""The pause that a service asks for."""

import email.utils
from datetime import UTC, datetime


def retry_after(header: str | None) -> float | None:
    """In seconds. The header holds whole seconds, a date or, against the standard, a decimal."""
    value = (header or "").strip()
    if value.replace(".", "", 1).isdecimal():
        return float(value)
    try:
        moment = email.utils.parsedate_to_datetime(value)
    except ValueError:
        return None
    return max((moment.replace(tzinfo=moment.tzinfo or UTC) - datetime.now(UTC)).total_seconds(), 0)
