"""Reads what the reader ticked and wrote in a case file."""

import re

from researchwiki.graph.claims.claim_files import CaseRuling, Tick
from researchwiki.text.plain import storable

# Of several ticks, the first counts.
CHOICES: dict[Tick, str] = {
    "agree": "They agree",
    "not_comparable": "Not comparable",
    "dismissed": "Dismiss",
    "deferred": "Defer",
}

_TICKED = r"^[>\s]*?[-*+] \[[xX]\] +[*_]*{}\b"
_RULING = re.compile(r"^#{1,6} +My ruling:?[ \t]*$(.*?)(?=^#{1,3} |\Z)", re.MULTILINE | re.DOTALL | re.IGNORECASE)


def ruling_on(page: str) -> CaseRuling:
    ticked = (
        tick for tick, label in CHOICES.items() if re.search(_TICKED.format(label), page, re.MULTILINE | re.IGNORECASE)
    )
    written = _RULING.search(page)
    text = storable(written[1].strip()) if written else ""
    return CaseRuling(tick=next(ticked, None), text=text)
