"""The arXiv papers that a paper cites, and that cite it."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from pydantic import Field, ValidationError

from researchwiki.commands.discover.leads import Holdings, Lead
from researchwiki.domain.base import Value
from researchwiki.domain.identifiers import ArxivId, parse_arxiv_id
from researchwiki.errors import PaperNotFound, SourceUnavailable, UnreadableFile
from researchwiki.feed.paper_fields import id_of
from researchwiki.fetch.tools import Tools
from researchwiki.graph.citations.reference_entries import LONGEST_ENTRY, identifiers
from researchwiki.net.services import SEMANTIC_SCHOLAR

Named = dict[str, str]  # by arXiv id: the paper's title, or an entry that holds it

_MOST_LISTED = 500


@dataclass
class Links:
    references: Named = field(default_factory=dict)
    citers: Named = field(default_factory=dict)


class _Work(Value):
    title: str | None = None
    ids: dict[str, object] | None = Field(None, alias="externalIds")


class _References(Value):
    data: list[dict[str, _Work | None]] | None  # null where a publisher withholds the references


class Citations:
    """From the wiki's own records, else from Semantic Scholar, else from the bibliography in the paper's PDF."""

    def __init__(self, tools: Tools, holdings: Holdings, *, reads_pdfs: bool) -> None:
        self.notes: list[str] = []
        self.asks_index = SEMANTIC_SCHOLAR.may_be_asked
        self.reads_pdfs = reads_pdfs
        self._tools = tools
        self._holdings = holdings

    def of(self, lead: Lead) -> Links:
        own = _named_in(self._holdings.bibliography(lead.paper)) if lead.standing == "held" else {}
        references = own or self._listed(lead, "references") or self._printed(lead)
        return Links(references, self._listed(lead, "citations"))

    def _listed(self, lead: Lead, which: str) -> Named:
        if not self.asks_index:
            return {}
        path = f"/graph/v1/paper/ARXIV:{id_of(lead.paper)}/{which}"
        try:
            reply = self._tools.web.ask(SEMANTIC_SCHOLAR, path, fields="title,externalIds", limit=str(_MOST_LISTED))
            works = [work for row in _References.model_validate(reply).data or () for work in row.values() if work]
        except PaperNotFound:  # a new paper takes some days to get there
            return {}
        except (SourceUnavailable, UnreadableFile, ValidationError) as error:
            self.asks_index = False
            cause = "Semantic Scholar sent a reply of an unknown form." if isinstance(error, ValueError) else error
            self.notes.append(f"{cause} So papers that cite the best ones may be missing.")
            return {}
        named = ((parse_arxiv_id(str((work.ids or {}).get("ArXiv"))), work.title) for work in works)
        return {paper.id: title or "" for paper, title in named if paper}

    def _printed(self, lead: Lead) -> Named:
        if not self.reads_pdfs:
            return {}
        try:
            pdf = self._tools.arxiv.download(ArxivId(id_of(lead.paper), lead.paper.arxiv_version))
            blocks = self._tools.read_pdf(pdf).document.blocks
        except (PaperNotFound, SourceUnavailable, UnreadableFile) as error:
            self.notes.append(f"The references of {id_of(lead.paper)} were not followed. {error}")
            return {}
        return _named_in(block.text for block in blocks if block.kind == "reference")


def _named_in(entries: Iterable[str]) -> Named:
    return {
        key.removeprefix("arxiv:"): entry
        for entry in entries
        for key in identifiers(entry[:LONGEST_ENTRY])
        if key.startswith("arxiv:")
    }
