"""Tells what role a section plays in a paper, from its headings."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Literal

from researchwiki.domain.document import Block

Role = Literal[
    "abstract",
    "introduction",
    "related_work",
    "method",
    "setup",  # of the experiments
    "results",
    "discussion",
    "limits",  # also risks, ethics and reproducibility
    "conclusion",  # also future work
    "appendix",
    "references",
    "boilerplate",
    "other",  # no heading, or one that only names its topic
]

# The first match wins, so "Conclusions and limitations" is a conclusion and "Experimental setup" is no result.
_HEADINGS: dict[Role, str] = {
    "references": r"^(references?( and notes| cited)?|bibliography|(literature|works) cited|参考文献|참고 ?문헌)$",
    "boilerplate": (
        r"acknowledge?ments?|^funding|(competing|conflicts? of|declarations? of) interests?|checklist|谢辞|謝辞|致谢"
        r"|authors?['’]?s? (contributions?|information|details|list)|^(table of )?contents$|^list of (figures|tables)"
        r"|^key ?words|^index( terms)?$|ccs concepts|reference format|^copyright|^licen[sc]e$|^open access$|^orcid"
        r"|publisher['’]s note|grant information|peer review|referee|^declarations?$|about the authors?|^citation$"
        r"|^(additional|supporting) information|^contributors$|^disclosures?$|use of (llms|large language models)$"
    ),
    "appendix": r"^(online |technical )?(appendi(x|ces)|annex)\b|^supplement(ary|al)\b|^附录|^付録|^부록",
    "abstract": r"^(abstract|executive summary|synopsis|tl;? ?dr|摘 ?要|概要|要旨|초록|요약)$",
    "introduction": r"^(introduction|motivation|(our |main )?contributions$|引言|はじめに|序論|서론)",
    "related_work": (
        r"\b(related|prior|previous|existing) (works?|research|literature|studies|art|approaches|methods|solutions)\b"
        r"|^background|^preliminar(y$|ies)|literature review|相关工作|関連研究|관련 ?연구"
    ),
    "conclusion": (
        r"conclu(sions?|ding)|future (works?|directions?|research)|open (questions|problems)|^outlook"
        r"|^(final|closing) remarks|结论|結論|おわりに|まとめ|결론"
    ),
    "limits": (
        r"^(?!.*(benefits|advantages|strengths)).*limitations?|threats? to validity|caveats|shortcomings"
        r"|failure (modes?|cases?)"
        r"|(broader|societal|social) impacts?|impact statement|^ethic(s|al)|^(potential )?risks$|reproducibility"
        r"|^(data|code|software)( and \w+)? availability|availability of data"
    ),
    "setup": (
        r"\bset-? ?ups?\b|\bsettings?$|(implementation|training|experiment(al)?) details|hyper-?parameters"
        r"|^(datasets?|baselines?|(evaluation )?metrics)( and \w+( \w+)?)?$|statistical analys[ie]s"
    ),
    "results": (
        r"\b(results?|experiments?|findings|ablations?)\b|^(empirical |experimental )?(evaluation|analysis)\b"
        r"|实验|実験|結果|실험|결과"
    ),
    "discussion": r"discussions?\b|讨论|考察",
    "method": (
        r"\b(methods?|methodology|approach|architecture|framework|algorithm|design|implementation)\b|^(the )?model$"
        r"|方法|手法|방법"
    ),
}
_PATTERNS = {role: re.compile(pattern) for role, pattern in _HEADINGS.items()}
_NUMBERING = re.compile(r"^(\d+(\.\d+)*\.?|[IVX]+\.|[A-Z](\.\d+)*\.|[A-Z](\.\d+)+)\s*")
_BARE_LETTER = re.compile(r"^([A-Z]|[IVX]+)\s+")


@lru_cache(maxsize=4096)
def section_role(section: tuple[str, ...]) -> Role:
    """The role of a section path, outermost heading first.

    The outermost telling heading decides, except that limits and set-up are recognised below it too.
    """
    roles = [role for heading in section if (role := _heading_role(heading)) != "other"]
    if not roles:
        return "other"
    outer, inner = roles[0], roles[1:]
    if outer in ("references", "boilerplate", "abstract", "related_work"):
        return outer
    if "boilerplate" in inner:
        return "boilerplate"
    if "limits" in inner:
        return "limits"
    if outer == "appendix":
        return outer
    if "related_work" in inner:
        return "related_work"
    return inner[-1] if inner and inner[-1] in ("setup", "conclusion", "results") else outer


def block_roles(blocks: Iterable[Block]) -> dict[str, Role]:
    """The role of each block by its id. Order tells more than a path: what follows the references is an appendix."""
    roles: dict[str, Role] = {}
    past_references = False
    last_chapter: tuple[str, ...] = ()
    for block in blocks:
        role = "references" if block.kind == "reference" else section_role(block.section)
        if role == "references":
            past_references = bool(last_chapter)
        elif block.section[:1] != last_chapter and block.section and block.section[0][:1].isdigit():
            past_references = False  # the references ended a chapter, not the work
        elif past_references and role not in ("boilerplate", "limits"):
            role = "appendix"
        if block.kind == "paragraph" and role != "references":
            last_chapter = block.section[:1]
        roles[block.id] = role
    return roles


def heading_title(heading: str) -> str:
    """Without its number."""
    return _BARE_LETTER.sub("", _unnumbered(heading))


def _unnumbered(heading: str) -> str:
    return _NUMBERING.sub("", heading.strip()).strip(" .:—")


def _heading_role(heading: str) -> Role:
    # A bare "A" or "IV" may be a number or a word.
    readings = {_unnumbered(heading).casefold(), heading_title(heading).casefold()}
    for role, pattern in _PATTERNS.items():
        if any(pattern.search(reading) for reading in readings):
            return role
    return "other"
