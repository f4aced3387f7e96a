"""The notice of the failures that stand, at the top of the home page and of the newest digest."""

import re
from collections.abc import Sequence
from datetime import tzinfo

from researchwiki.domain.run import DAILY, Failure
from researchwiki.render.markdown import Markdown, escape
from researchwiki.text.front_matter import join_page, split_page

_SHOWN = 5
_CALLOUT = re.compile(r"^> \[!failure\] .*\n(?:>.*\n)*\n?", re.MULTILINE)
_ALL_WELL = re.compile(r"^> \[!success\]- (Ran at \S+) · no problems", re.MULTILINE)
_ENDED = {"partial": "was done in part", "interrupted": "was interrupted", "killed": "was cut short"}


def notice(failures: Sequence[Failure], zone: tzinfo) -> Markdown:
    return Markdown("\n\n".join(_callout(failure, zone) for failure in failures[:_SHOWN]))


def with_notice(page: str, failures: Sequence[Failure], zone: tzinfo) -> str:
    """A rendered page with the notice where its template would put it, for when no template can be rendered."""
    front, body = split_page(page)
    body = _ALL_WELL.sub(r"> [!note]- \1", _CALLOUT.sub("", body))
    title = re.match(r"# .*\n\n", body)
    at = title.end() if title else 0
    return join_page(front, f"{body[:at]}{notice(failures, zone)}\n\n{body[at:]}")


def run_name(failure: Failure) -> str:
    if failure.command == "schedule":
        return "The scheduled run"
    return "The daily run" if failure.job == DAILY else f"A run of `{failure.command}`"


def ending(failure: Failure) -> str:
    return _ENDED.get(failure.outcome, "failed")


def _callout(failure: Failure, zone: tzinfo) -> str:
    when = f"{failure.started.astimezone(zone):%Y-%m-%d at %H:%M %Z}"
    lines = [f"[!failure] {run_name(failure)} {ending(failure)} on {when}"]
    for trouble in failure.troubles[:_SHOWN]:
        about = "" if trouble.subject == "run" else f"{trouble.subject}: "
        lines.append(f"- {escape(f'{about}{trouble.message} {trouble.hint}'.strip())}")
    if failure.troubles[_SHOWN:]:
        lines.append(f"- `researchwiki status` lists all {len(failure.troubles)}.")
    return "\n".join(f"> {line}" for line in lines)
