"""What code can say of a statement against one paper: its best passages, and what is certain."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from heapq import nlargest
from itertools import islice
from operator import itemgetter
from typing import TYPE_CHECKING

from researchwiki.commands.audit.amounts import PaperNumbers, without_reckoned
from researchwiki.commands.audit.quotations import QUOTATION, PaperWords, wording
from researchwiki.domain.draft import Paper, Passage
from researchwiki.domain.record import Evidence, Record
from researchwiki.search.paper_passages import PaperPassages
from researchwiki.text.words import content_words, words
from researchwiki.verify.assertions import Quote, Surroundings
from researchwiki.verify.codes_half import MAX_EVIDENCE, objections
from researchwiki.verify.name_check import Wording

if TYPE_CHECKING:
    from researchwiki.search.embedding.reranker import Reranker

_BEST = 12
_MOST_POINTED = 4  # passages of the blocks that a citation links to
_LONGEST_ABSTRACT = 10  # sentences
_AUTHORS = re.compile(r"\S+ et al\b\.?")
_FIRST_PERSON = re.compile(r"\b(?:[Ww]e|[Oo]urs?|[Mm]y)\b|(?:^|, )I ")


@dataclass(frozen=True)
class Examination:
    evidence: tuple[Evidence, ...]  # best first
    settled: int  # how many of them say the statement for certain
    settled_by: str | None  # the critic that passed it for the source's page; None for a quotation
    lacking: tuple[str, ...]  # what the whole paper does not have
    objections: tuple[str, ...]  # of code's half, against this evidence


class CitedPaper:
    def __init__(
        self, paper: Paper, record: Record | None, names: Collection[str], reranker: "Reranker | None"
    ) -> None:
        self._paper = paper
        self._record = record
        self._names = names
        self._passages = PaperPassages(paper, reranker)
        self._words = PaperWords(paper)
        self._numbers = PaperNumbers(paper)
        self._surroundings = Surroundings(paper)

    def examine(self, statement: str, blocks: Collection[str]) -> Examination:
        """`blocks` are those that the citation itself points at."""
        settled, critic = tuple(map(Evidence.of, self._words.as_quotation(statement, self._names))), None
        if not settled and self._record and (claim := self._published.get(wording(self._unnamed(statement)))):
            settled, critic = claim, self._record.provenance.critic
        evidence = _fitting([*settled, *self._best(statement, blocks)], least=len(settled))
        if settled:
            return Examination(evidence, len(settled), critic, (), ())
        found = self.objections(statement, evidence)
        lacking = [f"the paper does not have the words “{piece}”" for piece in self._words.lacking(statement)]
        # In "We train for 30 epochs with Adam [1]", the number is the draft's own.
        if not _FIRST_PERSON.search(QUOTATION.sub("", statement)):
            unsupported = {objection.partition(" is not in")[0] for objection in found}
            absent = (number for number in self._numbers.lacking(statement) if number in unsupported)
            lacking += [f"the paper does not have the number {number}" for number in absent]
        return Examination(evidence, 0, None, tuple(dict.fromkeys(lacking)), found)

    def objections(self, statement: str, evidence: Sequence[Evidence]) -> tuple[str, ...]:
        return objections(without_reckoned(_without_years(statement), evidence), evidence, self._wording)

    def quotes(self, evidence: Sequence[Evidence]) -> tuple[Quote, ...]:
        return tuple(map(self._surroundings.quote, evidence))

    def _unnamed(self, statement: str) -> str:
        """Without a lead such as `ReAct (2023): `, in which the title may have a colon of its own."""
        leads = (found for found in re.finditer(": ", statement) if self._is_its_name(statement[: found.start()]))
        rests = [statement, *(statement[found.end() :] for found in leads)]
        return next((rest for rest in rests if wording(rest) in self._published), statement)

    def _is_its_name(self, text: str) -> bool:
        return all(word.lower() in self._names for word in words(text))

    def _best(self, statement: str, blocks: Collection[str]) -> list[Evidence]:
        """What has its quotations, what it links to, the best by search, what has its numbers, and the abstract."""
        said, passages = set(content_words(statement)), self._paper.passages

        def nearest(candidates: Iterable[Passage], most: int, least_shared: int = 0) -> list[Passage]:
            shared = [(len(said.intersection(content_words(_in_context(one)))), one) for one in candidates]
            return [one for count, one in nlargest(most, shared, key=itemgetter(0)) if count >= least_shared]

        pointed = nearest((passage for passage in passages if passage.block.id in blocks), _MOST_POINTED)
        # The authors' names would find the places where they cite themselves.
        ranked = [found.passage for found in self._passages.best(_AUTHORS.sub("", statement), _BEST)]
        numbered = (one for holders in self._numbers.holders(statement) for one in nearest(holders, 2, least_shared=2))
        found = [*self._words.holding(statement), *pointed, *ranked, *numbered]
        return list(map(Evidence.of, [*found, *self._abstract] if found else []))

    @cached_property
    def _abstract(self) -> list[Passage]:
        passages = (one for one in self._paper.passages if "abstract" in map(str.lower, one.block.section))
        return list(islice(passages, _LONGEST_ABSTRACT))

    @cached_property
    def _published(self) -> dict[str, tuple[Evidence, ...]]:
        """The statements of the source's page that a critic has read against this very text."""
        record = self._record
        if not (record and record.provenance.critic):
            return {}
        is_current = record.provenance.text_sha256 == self._paper.document.text_sha256
        claims = (claim for claim in record.claims if is_current and not claim.accepted)
        return {wording(claim.line): claim.evidence for claim in claims}

    @cached_property
    def _wording(self) -> Wording:
        return Wording.of(self._paper) | Wording([name.title() for name in self._names])


def _in_context(passage: Passage) -> str:
    table = passage.block.table
    return " ".join([passage.text, table.caption, *table.header]) if table else passage.text


def _without_years(statement: str) -> str:
    """Those of citations, as in `Yao et al. (2022)`."""
    return re.sub(r" ?\((?:19|20)\d\d[a-z]?\)", "", statement)


def _fitting(evidence: Sequence[Evidence], least: int) -> tuple[Evidence, ...]:
    kept: list[Evidence] = []
    room = MAX_EVIDENCE
    for item in {(item.block, item.start): item for item in evidence}.values():
        size = len(item.quote) + len(item.caption) + len(" | ".join(item.header))
        if size <= room or len(kept) < least:
            kept.append(item)
            room -= size
    return tuple(kept)
