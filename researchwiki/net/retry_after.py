"""The pause that a service asks for."""

import email.utils
import re
import time
from collections.abc import Mapping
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


def until_allowance_renews(headers: Mapping[str, str]) -> float | None:
    """In seconds, if the reply says that an allowance of requests is used up, as GitHub's does."""
    reset = headers.get("x-ratelimit-reset", "")
    if headers.get("x-ratelimit-remaining") != "0" or not re.fullmatch(r"[0-9]{1,12}", reset):
        return None
    # GitHub gives a moment, and others a number of seconds.
    return max(int(reset) - time.time(), 0) if int(reset) > 1e9 else int(reset)


def stated_gap(headers: Mapping[str, str]) -> float:
    """The seconds between requests like this one, where the reply states a rate, as Crossref's does."""
    rate = f"{headers.get('x-rate-limit-limit')}/{headers.get('x-rate-limit-interval')}"
    match = re.fullmatch(r"([1-9][0-9]{0,8})/([0-9]{1,9})s", rate)
    return int(match[2]) / int(match[1]) if match else 0.0
