"""The shapes of the files in `export/`, which the API also answers with. `schema.json` is made from them."""

import json
from functools import cache
from typing import Literal

from pydantic import Field
from pydantic.json_schema import models_json_schema

from researchwiki.domain.base import Value
from researchwiki.export.entry import IndexEntry


class ListedSource(IndexEntry):
    """An index entry, with the reader's marks and how it came into the wiki."""

    tldr: str
    rating: int | float | None
    read: bool
    added: str | None = Field(description="The day ingested, in the workspace's time zone.")
    why: list[str] = Field(description="The feed's reasons for picking it.")
    writer: str | None = Field(description="Null until it is summarised.")


class Evidence(Value):
    """The source's own words."""

    quote: str
    page: int | None
    link: str = Field(description="The snapshot, as a path from the vault folder, then `#^` and the block.")


class Piece(Value):
    page: int
    box: list[float]


class PlacedEvidence(Evidence):
    pdf_url: str | None
    video_url: str | None = Field(None, description="Plays a talk from the second at which the quote is said.")
    box: list[float] | None = Field(description="Left, top, right and bottom, in points from the top left corner.")
    pieces: tuple[Piece, ...] = Field((), description="The quote's words, line by line, past column and page breaks.")
    header: list[str] = Field(description="The table's column names, when the quote is a row with cells parted by `|`.")
    part: str | None = Field(None, description="In place of `page`: a supplement's name, with the page or the cell.")


class Step(Value):
    reason: str
    operation: Literal["times", "plus", "at most"]
    amount: float


class Score(Value):
    value: int
    steps: list[Step]


class Scores(Value):
    """In thousandths. None is a probability."""

    composite: int
    evidence_quality: Score
    support: Score
    definiteness: Score


class Overstatement(Value):
    """Where the body of the paper says less than the claim."""

    reason: str
    evidence: list[Evidence]


class EarlierClaim(Value):
    id: str
    text: str


class SupportPoint(Value):
    """Another paper that bears on a claim."""

    date: str = Field(description="When it was published.")
    source: str
    stance: Literal["agrees", "disputes", "null_result"]
    support: int = Field(description="In thousandths, with this paper and those before it.")
    text: str = Field("", description="What it found, as a checked sentence.")
    evidence: tuple[Evidence, ...] = ()
    judged_by: str | None = Field(None, description="The model that gave the stance, when `standing` asked one.")


class Claim(Value):
    id: str = Field(description="Unique within its source.")
    section: str
    label: str | None
    text: str
    kind: str
    qualifiers: list[str]
    statistics: dict[str, str]
    null_result: bool
    repeats_cited_work: bool
    accepted: bool = Field(description="It failed its check, and the reader chose to publish it.")
    evidence: list[PlacedEvidence]
    valid: bool = Field(True, description="False once the source is withdrawn or retracted.")
    scores: Scores | None = None
    trend: Literal["rising", "falling", "volatile", "too_few"] = "too_few"
    support_history: tuple[SupportPoint, ...] = ()
    checked_by: tuple[Literal["code", "critic", "reader", "independent_paper", "peer_review"], ...] = ()
    overstates: Overstatement | None = None
    canonical: str | None = Field(None, description="Shared by the claims of several sources that say the same.")
    agreeing_sources: tuple[str, ...] = ()
    conflicts: tuple[str, ...] = ()
    supersedes: tuple[EarlierClaim, ...] = ()
    depends_on_retracted: tuple[str, ...] = ()


class Result(Value):
    method: str
    dataset: str
    metric: str
    value: str = Field(description="As printed, with its unit.")
    setting: str
    baseline: str
    baseline_value: str
    own: bool = Field(description="The paper's own method, and not one that it compares with.")
    model: str = Field("", description="The base model, with which `setting` begins.")
    copied: bool = Field(False, description="The source says that it took the number from another paper.")
    lower_is_better: bool | None = Field(None, description="Null where no model has said.")
    column: int | None = Field(None, description="Of the value's cell in the first evidence's row, from 0.")
    evidence: list[PlacedEvidence]


class Provenance(Value):
    writer: str
    model: str | None
    prompt_sha256: str | None
    settings_sha256: str | None
    original_sha256: str
    text_sha256: str
    parser: str
    verifier: str
    critic: str | None = Field(None, description="The model that read each statement against its quotes.")
    product: str
    written: str


class SourceFile(ListedSource):
    """`sources/<id>.json`."""

    summary_markdown: str
    pdf_url: str | None
    abstract_only: bool
    invented: bool = Field(description="A sample paper of the demo.")
    claims: list[Claim]
    results: list[Result]
    provenance: Provenance | None


class Concept(Value):
    id: str
    name: str
    aliases: list[str]
    kind: str
    ontology_ids: tuple[str, ...] = Field((), description="Given on request, such as `mesh:D001241`.")
    sources: list[str]


class Edge(Value):
    origin: str = Field(alias="from")
    to: str
    type: Literal["cites", "supports", "refutes", "extends", "depends_on", "supersedes", "blocks"]
    from_claim: str | None = None
    to_claim: str | None = None
    evidence: tuple[Evidence, ...] = ()


class ListedComparison(Value):
    id: str
    dataset: str
    dataset_key: str = Field("", description="Shared by the metrics of one dataset.")
    metric: str
    papers: int


class ReportedValue(Value):
    method: str
    value: str = Field(description="As printed, with its unit.")
    amount: float = Field(description="A share is in percent, however it was printed.")
    setting: str
    model: str = Field("", description="The base model, with which `setting` begins.")
    own: bool
    copied: bool = Field(False, description="The source says that it took the number from another paper.")
    result: int | None = Field(None, description="Its place in the source's `results`, whose evidence boxes its cell.")


class ComparedRow(ReportedValue):
    source: str
    date: str = Field("", description="When the source was published, or else added.")
    further_conditions: str = Field("", description="What its `setting` has beyond its table's.")
    repeated_by: list[str] = Field(description="Sources that print the same number as a baseline.")
    evidence: list[Evidence]


class ComparedTable(Value):
    setting: str
    ranked: bool = Field(description="Whether the rows were measured alike, and stand best first.")
    rows: list[ComparedRow]


class ComparisonFile(ListedComparison):
    """`comparisons/<id after the colon>.json`: one metric of a dataset that several papers report."""

    lower_is_better: bool
    left_out: int = Field(description="Older rows that are not listed.")
    tables: list[ComparedTable]


class ListedConflict(Value):
    id: str
    title: str
    status: str = Field(description="open, deferred, agree, not_comparable, dismissed or ruled.")
    since: str


class DisputedResult(ReportedValue):
    dataset: str
    metric: str


class Side(Value):
    source: str
    date: str = ""
    claim: str | None
    text: str
    quotes: tuple[str, ...] = Field((), description="Sentences, and a table's cells after their columns' names.")
    setup: dict[str, str] = Field(default_factory=dict, description="The conditions that the source states, by aspect.")
    result: DisputedResult | None
    statistics: dict[str, str]
    evidence: list[Evidence]


class Difference(Value):
    aspect: str
    values: dict[str, str] = Field(description="By source.")


class ConflictFile(ListedConflict):
    """`conflicts/<id after the colon>.json`: where papers disagree."""

    kind: Literal["numeric", "prose"]
    judge: str | None = Field(description="The model that found the disagreement real.")
    sides: list[Side]
    pairs: tuple[tuple[int, int], ...] = Field((), description="The places of the sides that disagree.")
    differences: list[Difference]


class ListedTable(Value):
    id: str
    name: str
    columns: list[str]
    papers: int


class TableCell(Value):
    status: Literal["answered", "not_stated", "held_back", "passage", "no_passage", "waiting", "edited"] = Field(
        description="A `passage` was found with no model, and may not answer. `edited` is the reader's now."
    )
    text: str | None = Field(description="Null unless it is `answered` or a `passage`.")
    evidence: list[PlacedEvidence]


class TableRow(Value):
    id: str
    title: str
    state: str
    cells: list[TableCell] = Field(description="One for each column.")


class TableFile(ListedTable):
    """`tables/<id after the colon>.json`: one of the reader's tables, with a row for each public source."""

    questions: list[str] = Field(description="What each column asks.")
    rows: list[TableRow]


class SourcedEvidence(PlacedEvidence):
    source: str


class AnswerSentence(Value):
    text: str
    evidence: list[SourcedEvidence]


class Change(Value):
    """A line of the digest's "Changed in your wiki" about one of the reader's questions or tables."""

    day: str
    id: str = Field(description="Of the question or the table.")
    name: str
    kind: Literal["answered", "revised", "passage", "listed", "retracted", "rows"] = Field(
        description="A `passage` was found with no model, and may not answer. `listed` and `rows` are new papers."
    )
    sources: list[str] = Field(description="That brought it about.")
    text: str | None = Field(description="Null for `listed`, `retracted` and `rows`.")
    evidence: list[SourcedEvidence]


class ListedQuestion(Value):
    id: str
    question: str
    asked: str
    changed: str | None = Field(description="The day of its last change.")
    standing: bool = Field(description="False once the reader has stopped it, or saved it again.")
    model: str | None = Field(description="Null where the sentences are quotations, which may not answer.")
    sources: list[str]


class QuestionFile(ListedQuestion):
    """`questions/<id after the colon>.json`: a standing question, with what public sources say to it."""

    is_list: bool = Field(description="Each sentence then says why one paper is on the list.")
    false_premise: bool
    sentences: list[AnswerSentence]
    changes: list[Change] = Field(description="Newest first.")


class ListedExplanation(Value):
    id: str
    name: str
    concept: str | None = Field(description="Its id. Null for the overview and the synthesis.")
    behind: int | None = Field(description="Papers that it has not taken in. Null if that is not known.")


class ExplainedSentence(Value):
    part: Literal["summary", "approaches", "themes", "findings", "differences", "limits"]
    label: str
    text: str
    evidence: list[SourcedEvidence]
    read_in_order: list[str] = Field(description="A theme's sources.")


class ExplanationFile(ListedExplanation):
    """`explanations/<id after the colon>.json`: a model's checked sentences on a concept, or on the whole wiki."""

    model: str
    critic: str | None = Field(description="The model that read each sentence against its quotes.")
    sentences: list[ExplainedSentence]


class IndexFile(Value):
    """`index.json`, and `latest.json` for the newest day that added anything."""

    format_version: int
    topic: str
    last_updated: str
    sources: list[ListedSource]
    concepts: list[Concept]
    edges: list[Edge]
    comparisons: list[ListedComparison]
    conflicts: list[ListedConflict]
    tables: tuple[ListedTable, ...] = ()
    questions: tuple[ListedQuestion, ...] = ()
    changes: tuple[Change, ...] = Field(
        (), description="Newest first: of 30 days, or in `latest.json` from its day on."
    )
    explanations: tuple[ListedExplanation, ...] = ()


@cache
def json_schema() -> str:
    """The index is the root. The other files are under `$defs`."""
    files = (IndexFile, SourceFile, ComparisonFile, ConflictFile, TableFile, QuestionFile, ExplanationFile)
    definitions = models_json_schema([(file, "serialization") for file in files])[1]["$defs"]
    root = definitions.pop("IndexFile")
    schema = {"$schema": "https://json-schema.org/draft/2020-12/schema", **root, "$defs": definitions}
    return json.dumps(schema, ensure_ascii=False, indent=1) + "\n"
