"""The one source of the present."""

import os
from dataclasses import dataclass
from datetime import UTC, date, datetime, tzinfo

from researchwiki.errors import ConfigError


@dataclass(frozen=True)
class Clock:
    zone: tzinfo = UTC
    fixed: datetime | None = None

    @classmethod
    def from_environment(cls, zone: tzinfo) -> "Clock":
        setting = os.environ.get("RESEARCHWIKI_NOW")
        if not setting:
            return cls(zone)
        try:
            moment = datetime.fromisoformat(setting)
        except ValueError:
            raise ConfigError(
                f"RESEARCHWIKI_NOW is {setting!r}, which is not an ISO time.", "Write it like 2026-06-09T08:00:00Z."
            ) from None
        return cls(zone, moment if moment.tzinfo else moment.replace(tzinfo=UTC))

    def now(self) -> datetime:
        return (self.fixed or datetime.now(UTC)).astimezone(UTC).replace(microsecond=0)

    def today(self) -> date:
        return self.now().astimezone(self.zone).date()
