"""`discover`: finds arXiv papers on a topic, and ingests those that the reader accepts."""

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from researchwiki.build.writing import writing
from researchwiki.commands.discover.citation_trail import Citations
from researchwiki.commands.discover.leads import Lead, Standing
from researchwiki.commands.discover.model_searches import Adviser
from researchwiki.commands.discover.relevance import Relevance
from researchwiki.commands.discover.rounds import FOLLOWED, HITS, QUERIES, Depth, Rounds
from researchwiki.domain.source import Metadata, Pick, Source
from researchwiki.errors import InvalidRequest, SourceUnavailable, UnreadableFile
from researchwiki.feed.arxiv_queries import text_query
from researchwiki.feed.paper_fields import id_of
from researchwiki.fetch.arrival import Arrival, Wanted
from researchwiki.fetch.arxiv import want_paper
from researchwiki.fetch.tools import Tools
from researchwiki.hashing import digest
from researchwiki.ingest.attempt import attempting
from researchwiki.ingest.author import Author
from researchwiki.ingest.dry_run import plan_ingest
from researchwiki.ingest.identity import find_source, identity_keys
from researchwiki.ingest.register import Registrar
from researchwiki.ingest.run_steps import running
from researchwiki.llm.prompts import load_prompts
from researchwiki.reports import IngestReport, Plan, Problem, Progress, WaitingTask
from researchwiki.search.embedding.embedder import Embedder, open_embedder
from researchwiki.settings.writer_names import WriterName
from researchwiki.store.call_log import CallLog
from researchwiki.store.privacy import private_sources
from researchwiki.store.run_journal import next_run
from researchwiki.store.stores import Stores, reading
from researchwiki.store.tombstones import Tombstones
from researchwiki.text.plain import count, one_line
from researchwiki.text.titles import short_title

LONGEST_TOPIC = 300

_EMBEDDED_A_SECOND = 20
_SECONDS_TO_FOLLOW = 4


@dataclass(frozen=True)
class DiscoverRequest:
    topic: str
    depth: Depth = "light"
    top: int = 10
    writer: WriterName | None = None
    max_cost: float | None = None
    batch: bool = False
    dry_run: bool = False  # asks no model, downloads no PDF and writes nothing

    def __post_init__(self) -> None:
        if len(self.topic) > LONGEST_TOPIC:
            raise InvalidRequest(f"The topic is longer than {LONGEST_TOPIC} characters.", "Name it in a few words.")
        if not any(character.isalnum() for character in self.topic):
            raise InvalidRequest("The topic has no word to search for.", 'Try `researchwiki discover "tool use"`.')
        if not 0 <= (self.max_cost or 0) < float("inf"):
            raise InvalidRequest("--max-cost must be a number from zero up.", "Correct the value.")
        text_query(self.topic)


@dataclass(frozen=True)
class SearchPlan:
    sources: list[str]
    rounds: tuple[int, ...]  # the queries in each
    queries_by: str
    estimated_seconds: float
    estimated_cost_usd: float
    most_papers: int
    cost_per_paper_usd: float
    files: list[str]  # written only after a yes


@dataclass(frozen=True)
class Suggestion:
    arxiv_id: str
    title: str
    published_date: str | None
    score: float
    why: tuple[str, ...]


@dataclass
class DiscoverReport:
    topic: str
    search: SearchPlan
    queries: list[str] = field(default_factory=list)
    considered: int = 0
    skipped: list[str] = field(default_factory=list)  # would be candidates, but are in the wiki or were removed
    candidates: list[Suggestion] = field(default_factory=list)
    plan: Plan | None = None  # of ingesting them all
    cost_usd: float = 0.0  # of the search
    ingest: IngestReport | None = None
    problems: list[Problem] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    tasks: list[WaitingTask] = field(default_factory=list)

    @property
    def exit_code(self) -> int:
        if self.ingest and self.ingest.exit_code:
            return self.ingest.exit_code
        return 0 if not self.problems else 3 if self.candidates else 1


@contextmanager
def discovery(root: Path, request: DiscoverRequest) -> Iterator["Discovery"]:
    with reading(root) as stores, closing(Tools(stores.settings, stores.clock)) as tools:
        yield Discovery(stores, tools, request)


class Discovery:
    """Its report has the plan from the start. Only `ingest` takes the lock, so a slow answer holds up no daily run."""

    def __init__(self, stores: Stores, tools: Tools, request: DiscoverRequest) -> None:
        self._stores = stores
        self._tools = tools
        self._request = request
        call_log = CallLog(stores.layout.audit, stores.clock)
        self._author = Author(stores, call_log, request.writer, request.max_cost, batch=request.batch)
        model = None if request.dry_run else self._author.models.for_kind("discover")
        self._adviser = Adviser(model, load_prompts(stores.layout.root).discover) if model else None
        self._holdings = _Holdings(stores)
        self._citations = Citations(tools, self._holdings, reads_pdfs=request.depth != "fast" and not request.dry_run)
        self._wanted: dict[str, Wanted] = {}
        self.report = DiscoverReport(one_line(request.topic), self._search_plan())

    def search(self, progress: Progress) -> None:
        report = self.report
        relevance = Relevance(report.topic, self._embedder(progress))
        rounds = Rounds(relevance, self._tools.arxiv, self._citations, self._holdings, self._adviser)
        try:
            rounds.run(self._request.depth, progress)
        except (SourceUnavailable, UnreadableFile) as error:
            report.problems.append(Problem("arXiv", error.message, error.hint))
        for lead in rounds.best():
            if len(report.candidates) == self._request.top:
                break
            if lead.standing == "new":
                report.candidates.append(found := _candidate(lead))
                pick = Pick(score=found.score, reasons=(f"your discovery of {report.topic}", *found.why))
                self._wanted[found.arxiv_id] = want_paper(lead.paper, self._tools, pick=pick, chosen=False)
            else:
                report.skipped.append(id_of(lead.paper))
        report.queries, report.considered = rounds.asked, len(rounds.leads)
        report.cost_usd, report.tasks = round(self._author.spent_usd, 6), self._author.models.left
        planned, wanted = IngestReport(run="", writer=self._author.name), list(self._wanted.values())
        report.plan = plan_ingest(Registrar(self._stores, ""), self._tools, self._author, wanted, [], planned)
        report.notes += rounds.notes + self._citations.notes + planned.notes

    def ingest(self, accepted: Sequence[Suggestion], progress: Progress) -> None:
        request, left_usd = self._request, max(self._author.models.caps.run_usd - self.report.cost_usd, 0)
        root, job = self._stores.layout.root, digest(ascii(("discover", request.topic)))
        with attempting(root, "discover", job) as attempt, writing(root) as stores:
            run = next_run(stores, "discover")
            call_log = CallLog(stores.layout.audit, stores.clock, run.id)
            author = Author(stores, call_log, request.writer, left_usd, batch=request.batch)
            self.report.ingest = IngestReport(run=run.id, writer=author.name)
            with running(
                attempt, run, Registrar(stores, run.id), author, call_log, self.report.ingest, progress
            ) as scheduler:
                scheduler.run([self._wanted[candidate.arxiv_id] for candidate in accepted])
            self.report.tasks += self.report.ingest.tasks

    def _search_plan(self) -> SearchPlan:
        rounds, adviser = QUERIES[self._request.depth], self._adviser
        call_usd, call_seconds = adviser.estimate() if adviser else (0.0, 0.0)
        per_request = max(self._tools.arxiv.delay, HITS / _EMBEDDED_A_SECOND)
        per_round = per_request + call_seconds + FOLLOWED * _SECONDS_TO_FOLLOW
        return SearchPlan(
            sources=[
                "arXiv",
                *(["Semantic Scholar"] if self._citations.asks_index else []),
                "the bibliographies in your wiki",
                *(["the bibliographies in the best hits' PDFs"] if self._citations.reads_pdfs else []),
            ],
            rounds=rounds,
            queries_by=adviser.model.settings.model if adviser else "key phrases",
            estimated_seconds=round(sum(rounds) * per_request + len(rounds) * per_round),
            estimated_cost_usd=round(len(rounds) * call_usd, 4),
            most_papers=self._request.top,
            cost_per_paper_usd=round(self._author.estimate(None).cost_usd, 4),
            files=[f"{self._stores.settings.vault}/", "index.yaml", "records/", "export/"],
        )

    def _embedder(self, progress: Progress) -> Embedder | None:
        settings = self._stores.settings.search
        try:
            return open_embedder(settings.embedding_model, settings.embedding_file, progress)
        except SourceUnavailable as error:
            self.report.notes.append(f"{error.message} So papers are ranked by their words alone.")
            return None


def _candidate(lead: Lead) -> Suggestion:
    why = [f"the search for {query}" for query in lead.queries[:1]]
    for verb, titles in (("being cited by", lead.cited_by), ("citing", lead.cites)):
        if titles:
            more = f" and {count(len(titles) - 1, 'more paper')}" if len(titles) > 1 else ""
            why.append(f"{verb} {short_title(titles[0]) or titles[0]}{more}")
    paper = lead.paper
    return Suggestion(id_of(paper), paper.title, paper.published_date, round(50 * lead.score, 1), tuple(why))


class _Holdings:
    def __init__(self, stores: Stores) -> None:
        self._library = stores.library
        self._private = private_sources(stores.layout)
        self._removed = Tombstones(stores.layout).keys

    def standing(self, paper: Metadata) -> Standing:
        if source := self._source(paper):
            return "private" if source.id in self._private else "held"
        return "new" if self._removed.isdisjoint(identity_keys(paper)) else "removed"

    def bibliography(self, paper: Metadata) -> list[str]:
        source = self._source(paper)
        record = source and self._library.record(source.id)
        return [reference.text for reference in record.references] if record else []

    def _source(self, paper: Metadata) -> Source | None:
        return find_source(self._library, Arrival("arxiv", f"arxiv://{id_of(paper)}", paper))
