"""Fits a long source to a model's input: chooses passages by section, and splits them over several calls."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from itertools import chain, groupby, islice, zip_longest

from researchwiki.domain.draft import Paper, Passage
from researchwiki.llm.showing import LONGEST_CAPTION, has_address, passage_line, section_line, table_lines
from researchwiki.llm.tokens import estimate_tokens
from researchwiki.text.sections import Role, block_roles

# A tier is shown only when all of those before it fit. Within a tier, sections lose their ends first, and one with
# twice the weight keeps twice the text: long results must not crowd out the method.
_TIER_AND_WEIGHT: dict[Role, tuple[int, float]] = {
    "abstract": (0, 8),
    "limits": (0, 3),
    "results": (0, 2),
    "conclusion": (0, 2),
    "discussion": (0, 2),
    "method": (0, 1),
    "setup": (0, 1),
    "introduction": (0, 1),
    "other": (0, 1),
    "related_work": (1, 1),
    "appendix": (1, 1),
    "boilerplate": (2, 1),
    "references": (2, 1),
}
_TABLE_WEIGHT = 2
_LASTING_WEIGHT = 3  # a percentage, an equation and the sentence that leads to it outlast those around them
_FOR_PARTS = 0.25  # of the room
_MOST_ADDRESSES = 4
_MOST_NAMED = 6
_SECTION_NUMBER = re.compile(r"^(\d+|[IVX]+)[.)]? ")


def citable(paper: Paper) -> list[Passage]:
    """Without the captions that are shown with their tables' rows."""
    captions = {block.table.caption for block in paper.document.blocks if block.table and block.table.rows}
    shown = {caption for caption in captions if len(caption) <= LONGEST_CAPTION}
    return [p for p in paper.passages if not (p.block.kind == "caption" and p.block.text in shown)]


def size(passages: Sequence[Passage]) -> int:
    """The tokens that showing these passages takes."""
    page = _Page()
    for passage in passages:
        page.add(passage)
    return page.tokens


def choose(paper: Paper, room: int, first: Sequence[Passage] = ()) -> list[Passage]:
    """The passages most worth showing that fit in `room` tokens, in reading order. `first` outranks all others."""
    page = _Page()
    ranked = _best_first(paper)
    of_parts = _share_of_parts(ranked, int(room * _FOR_PARTS))
    for passage in {passage.number: passage for passage in (*first, *of_parts, *ranked)}.values():
        if page.tokens + page.cost(passage) <= room:
            page.add(passage)
    return sorted(page.passages, key=lambda passage: passage.number)


def _share_of_parts(ranked: Sequence[Passage], room: int) -> list[Passage]:
    """A supplement ranks as an appendix, and behind a long paper none of it would be shown. The parts take turns."""
    parts: defaultdict[str, list[Passage]] = defaultdict(list)
    for passage in ranked:
        if passage.block.part:
            parts[passage.block.part.name].append(passage)
    page = _Page()
    for passage in filter(None, chain.from_iterable(zip_longest(*parts.values()))):
        if page.tokens + page.cost(passage) <= room:
            page.add(passage)
    return page.passages


def split(passages: Sequence[Passage], room: int) -> list[list[Passage]]:
    """Parts of at most `room` tokens. A section is divided only if it is longer than a part."""
    if size(passages) <= room:
        return [list(passages)] if passages else []
    pages = [_Page()]
    for _, group in groupby(passages, key=lambda passage: passage.block.section):
        section = list(group)
        if room - pages[-1].tokens < size(section) <= room:
            pages.append(_Page())
        for passage in section:
            if _Page().cost(passage) > room:
                continue
            if pages[-1].tokens + pages[-1].cost(passage) > room:
                pages.append(_Page())
            pages[-1].add(passage)
    return [page.passages for page in pages if page.passages]


def left_out(paper: Paper, shown: Collection[int]) -> tuple[str, ...]:
    """Names what the model did not see, in words that can follow "without"."""
    role_of = block_roles(paper.document.blocks)
    seen: defaultdict[str, set[bool]] = defaultdict(set)
    for passage in citable(paper):
        block = passage.block
        if block.part:
            seen[block.part.name].add(passage.number in shown)
        elif role_of[block.id] == "appendix":
            seen["the appendix"].add(passage.number in shown)
        elif role_of[block.id] not in ("boilerplate", "references"):
            seen[_SECTION_NUMBER.sub("", block.section[0]) if block.section else "the text"].add(
                passage.number in shown
            )
    names = [f"part of {name}" if True in states else name for name, states in seen.items() if False in states]
    if len(names) > _MOST_NAMED:
        return (*names[: _MOST_NAMED - 1], f"all or part of {len(names) - _MOST_NAMED + 1} more sections")
    return tuple(names)


def _best_first(paper: Paper) -> list[Passage]:
    role_of = block_roles(paper.document.blocks)
    read: Counter[tuple[str, ...] | str] = Counter()
    rank: dict[int, tuple[int, float]] = {}
    equations = [p.number for p in paper.passages if p.block.kind == "equation" and not p.block.pictured]
    with_lead_ins = {*equations, *(number - 1 for number in equations)}
    for passage in paper.passages:
        block = passage.block
        tier, weight = _TIER_AND_WEIGHT[role_of[block.id]]
        # A table or caption counts from its own start, wherever in a section it was printed.
        stands_alone = block.kind in ("table", "caption")
        run = block.id if stands_alone and not (block.part and block.part.rows) else block.section
        lasts = "%" in passage.text or passage.number in with_lead_ins
        weight = max(weight, _TABLE_WEIGHT) if stands_alone else weight * (_LASTING_WEIGHT if lasts else 1)
        if block.pictured:  # what a PDF leaves of an equation must not crowd out prose
            rank[passage.number] = (tier + 1, read[run] / weight)
            continue
        rank[passage.number] = (tier, read[run] / weight)
        read[run] += len(passage.text)
    for passage in islice((passage for passage in paper.passages if has_address(passage.text)), _MOST_ADDRESSES):
        rank[passage.number] = (0, 0)  # that of the code is as often in a footnote or at the very end
    return sorted(citable(paper), key=lambda passage: rank[passage.number])


class _Page:
    """Passages for one call. The first of a section or table also pays for the lines that introduce it."""

    def __init__(self) -> None:
        self.passages: list[Passage] = []
        self.tokens = 0
        self._sections: set[tuple[str, ...]] = set()
        self._blocks: set[str] = set()

    def cost(self, passage: Passage) -> int:
        lines = [passage_line(passage)]
        if passage.block.section not in self._sections:
            lines.append(section_line(passage))
        if passage.block.id not in self._blocks and (table := passage.block.table):
            lines.append(table_lines(table.caption, table.header))
        return sum(estimate_tokens(f"{line}\n") for line in lines)

    def add(self, passage: Passage) -> None:
        self.tokens += self.cost(passage)
        self.passages.append(passage)
        self._sections.add(passage.block.section)
        self._blocks.add(passage.block.id)
