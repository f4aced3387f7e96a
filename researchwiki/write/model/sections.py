"""What each passage of a document is for, judged by the headings above it."""

import re
from typing import Literal

from researchwiki.domain.document import Block, Document

Role = Literal["abstract", "introduction", "method", "results", "limits", "conclusion", "related", "appendix", "admin"]

# The first that matches a heading wins.
_HEADINGS: dict[Role, str] = {
    "admin": r"acknowledg|checklist|funding|author contrib|competing interest|conflicts? of interest|^contents$",
    "limits": r"limitation|threats? to|broader impact|societal impact|impact statement|ethic|reproducib|availability"
    r"|failure (mode|case|analys)|future work|^risks?\b",
    "abstract": r"^abstract$",
    "conclusion": r"conclu",
    "related": r"(related|prior|previous) (work|research|literature)|^background|literature review|^preliminar",
    "results": r"result|experiment|evaluation|ablation|analysis|discussion|finding|empirical|comparison",
    "introduction": r"^introduction",
}
_PATTERNS = {role: re.compile(pattern) for role, pattern in _HEADINGS.items()}
_NUMBERING = re.compile(r"^(?:\d+|[IVX]+|[A-Z])(?:\.\d+)*[.):]? ")
_APPENDIX = re.compile(r"appendi|supplement")
_METHODS = re.compile(r"(online |materials and )?methods")


def section_name(heading: str) -> str:
    return heading if re.match(r"A [a-z]", heading) else _NUMBERING.sub("", heading)


def roles(document: Document) -> dict[str, Role]:
    """By block id."""
    references = [place for place, block in enumerate(document.blocks) if block.kind == "reference"]
    # The middle entry, as a stray one may stand early, and an appendix may have a list of its own.
    bibliography = references[len(references) // 2] if references else len(document.blocks)
    return {block.id: _role(block, place > bibliography) for place, block in enumerate(document.blocks)}


def _role(block: Block, after_bibliography: bool) -> Role:
    names = [section_name(heading).lower() for heading in block.section]
    found = [role for name in names if (role := _named(name))]
    if "admin" in found:
        return "admin"
    if "limits" in found:
        return "limits"
    if names and _METHODS.fullmatch(names[0]):
        return "method"  # some journals print it after the references
    if after_bibliography or (names and _APPENDIX.match(names[0])):
        return "appendix"
    if not names:
        return "introduction"
    return found[0] if found else "method"


def _named(name: str) -> Role | None:
    return next((role for role, pattern in _PATTERNS.items() if pattern.search(name)), None)
