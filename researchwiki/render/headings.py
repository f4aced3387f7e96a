"""The parts of a source page."""

from researchwiki.domain.draft import Heading

HEADINGS: dict[Heading, str] = {
    "tldr": "TL;DR",
    "impact": "Quantified Impact",
    "architecture": "Architectural Overview",
    "risk": "Risk & Lifecycle Assessment",
}

_SECTIONS: dict[Heading, str] = {"problem": "The problem", "takeaway": "Worth remembering", **HEADINGS}


def section_title(heading: Heading) -> str:
    return _SECTIONS.get(heading) or heading.replace("_", " ").capitalize()
