"""Why a record is not what today's writer would make of its source."""

from researchwiki.domain.draft import Authorship
from researchwiki.domain.record import Record
from researchwiki.domain.source import Source
from researchwiki.store.library import is_unwritten

NO_CRITIC = "no critic has read it"


def stale_because(source: Source, record: Record | None, today: Authorship, *, has_critic: bool) -> list[str]:
    if record is None or is_unwritten(source, record):
        return ["its newest text has no record"]
    if record.draft and has_critic:
        return [NO_CRITIC]
    made, reasons = record.provenance, []
    if made.writer != today.writer and not made.refused_by:
        reasons.append(f"written by {made.writer}, not {today.writer}")
    elif today.model not in (made.model, made.refused_by):
        reasons.append(f"written by {made.model}, not {today.model}")
    else:
        reasons += ["the prompt changed"] if made.prompt_sha256 != today.prompt_sha256 else []
        reasons += ["the model's settings changed"] if made.settings_sha256 != today.settings_sha256 else []
    if not reasons and source.retry and source.retry.step == "write" and today.writer != "extractive":
        reasons.append("an earlier rewrite did not finish")
    return reasons or ([NO_CRITIC] if has_critic and awaits_critic(record) else [])


def awaits_critic(record: Record) -> bool:
    return bool(record.draft) or not (record.is_extractive or record.provenance.critic)
