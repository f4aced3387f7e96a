"""What the routes answer with, beyond the shapes of the export."""

from datetime import date, datetime
from typing import Generic, Literal, TypeVar

from pydantic import BaseModel, Field

from researchwiki.domain.run import Outcome
from researchwiki.export import shapes

Item = TypeVar("Item")


class Refusal(BaseModel):
    detail: str
    hint: str = ""


class Page(BaseModel, Generic[Item]):
    total: int = Field(description="Before `limit` and `offset`.")
    items: list[Item]


class Titled(BaseModel):
    titles: dict[str, str] = Field(description="Of the sources that are named by id.")


class Paper(BaseModel):
    arxiv_id: str
    title: str
    categories: list[str]
    rank_score: float | None = Field(description="Null for a paper that the reader chose.")
    summary_path: str | None = Field(description="The absolute path of its page. Null if the reader deleted that.")
    summary_markdown: str
    pdf_url: str
    published_at: str | None
    id: str = Field(description="Its id under `/sources`.")
    why: list[str]


class ConceptName(BaseModel):
    id: str
    name: str


class ListedConcept(ConceptName):
    aliases: list[str]
    kind: str
    papers: int
    explanation: str | None = Field(description="Its id under `/explanations`.")


class Connection(BaseModel):
    origin: str = Field(alias="from")
    to: str
    type: str


class Source(shapes.SourceFile, Titled):
    concepts: list[ConceptName]
    edges: list[Connection]
    has_pages: bool = Field(description="Whether its PDF is here, so that `pages/{number}` can show it.")


class Comparison(shapes.ComparisonFile, Titled):
    pass


class Conflict(shapes.ConflictFile, Titled):
    pass


class Dataset(BaseModel):
    id: str = Field(description="The `dataset_key` of its comparisons.")
    name: str
    metrics: list[shapes.ListedComparison]


class ExplanationFile(shapes.ExplanationFile, Titled):
    """As it is exported, with titles."""


class Question(shapes.QuestionFile, Titled):
    pass


class Changes(Page[shapes.Change], Titled):
    conflicts: list[shapes.ListedConflict]


class Context(BaseModel):
    section: list[str] = Field(description="The headings above the quote, outermost first.")
    before: str
    quote: str
    after: str
    pieces: list[shapes.Piece]


class MathNode(BaseModel):
    tag: str
    attributes: dict[str, str]
    text: str = ""
    children: list["MathNode"]


class NearestDays(BaseModel):
    before: date | None
    after: date | None


class Passage(BaseModel):
    text: str
    excerpt: str = Field(description="The sentences of `text` that bear most on the query.")
    page: int | None
    link: str | None


class Found(shapes.ListedSource):
    score: float
    passages: list[Passage]


class Findings(Page[Found]):
    answer: str | None = Field(description="A quotation that answers the question, if one does.")
    answer_source: str | None
    answer_page: int | None
    answer_link: str | None
    is_question: bool = Field(description="If not, `answer` is only the passage that matches best.")
    matched_words: list[str] = Field(description="As the items and the answer spell them.")
    titles: dict[str, str] = Field(description="Of the answer's source.")
    layers_read: list[str]


class Problem(BaseModel):
    subject: str
    message: str
    hint: str


class Run(BaseModel):
    id: str
    command: str
    started: datetime
    added: list[str]
    updated: list[str]
    outcome: Outcome
    problems: list[Problem] = Field(description="Words that could name a private source are withheld.")
    cost_usd: float


class Health(BaseModel):
    status: Literal["ok", "problems"] = Field(description="`problems` while any run's failure stands.")
    outcome: Outcome = Field(description="Of the newest run whose failure stands, or `done`.")
    failed_run: datetime | None = Field(description="When that run began.")
    last_run: datetime | None
    days_since_run: int | None = Field(description="From the day of `last_run` to `today`.")
    total_papers: int = Field(description="Sources with an arXiv id.")
    total_sources: int
    last_run_added: int
    last_run_problems: list[Problem] = Field(description="Of all the failures that stand.")
    unfinished_run: datetime | None = Field(description="When a run began that is under way, or was cut short.")
    needs_attention: int
    open_conflicts: int
    topic: str
    today: date
    newest_day: date | None
    last_updated: str
    edition: str = Field(description="Another whenever the export's index has changed.")
    vault: str
    version: str


class Week(BaseModel):
    monday: date
    sources: int
    cost_usd: float


class Topic(ConceptName):
    sources: list[int] = Field(description="Added in each of the weeks.")


class Stats(BaseModel):
    weeks: list[Week]
    topics: list[Topic]
    categories: dict[str, int] = Field(description="Like `origins`, of all time.")
    origins: dict[str, int]
    month_cost_usd: float
    month_cap_usd: float
