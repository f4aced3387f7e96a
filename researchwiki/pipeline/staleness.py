"""Why a record is not what today's writer would make of its source."""

from researchwiki.domain.draft import Authorship
from researchwiki.domain.record import Record
from researchwiki.domain.source import Source
from researchwiki.store.library import is_unwritten
from researchwiki.verify.verifier import VERIFIER

VERIFIER_CHANGED = "the verifier changed"


def stale_because(source: Source, record: Record | None, today: Authorship) -> list[str]:
    if record is None or is_unwritten(source, record):
        return ["its newest text has no record"]
    made, reasons = record.provenance, []
    if made.writer != today.writer:
        reasons.append(f"written by {made.writer}, not {today.writer}")
    elif made.model != today.model:
        reasons.append(f"written by {made.model}, not {today.model}")
    else:
        reasons += ["the prompt changed"] if made.prompt_sha256 != today.prompt_sha256 else []
        reasons += ["the model's settings changed"] if made.settings_sha256 != today.settings_sha256 else []
    if made.verifier != VERIFIER:
        reasons.append(VERIFIER_CHANGED)
    if not reasons and source.retry and source.retry.step == "write" and today.writer != "extractive":
        reasons.append("an earlier rewrite did not finish")
    return reasons
