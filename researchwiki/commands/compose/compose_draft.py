"""`compose`: choose the sources, arrange their statements, have a model word them if there is one, and write."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from researchwiki.build.catch_up import catch_up
from researchwiki.build.pages.site import Site
from researchwiki.commands.compose.citation_styles import CitationStyle, PandocKeys, Wikilinks
from researchwiki.commands.compose.compose_report import ComposeReport
from researchwiki.commands.compose.draft_layout import draft_context
from researchwiki.commands.compose.draft_outline import (
    OutlineSection,
    Point,
    SurveyedWork,
    comparison,
    shared_results,
    survey,
)
from researchwiki.commands.drafting import Drafter, open_models
from researchwiki.commands.query.ask import announcing
from researchwiki.errors import InvalidRequest, ModelError, PaperNotFound, WorkspaceError
from researchwiki.export import bibliography
from researchwiki.llm.faults import Waiting
from researchwiki.llm.model import Model
from researchwiki.llm.models import Models
from researchwiki.llm.prompts import load_prompts
from researchwiki.render.renderer import Renderer
from researchwiki.reports import Progress
from researchwiki.search.query import search
from researchwiki.search.query_result import FLAGGED, SearchResult
from researchwiki.search.request import Request
from researchwiki.settings.writer_names import WriterName
from researchwiki.store.defaults import read_templates
from researchwiki.store.files import swap_file
from researchwiki.store.stores import Stores, reading
from researchwiki.text.plain import count, one_line
from researchwiki.text.titles import short_title
from researchwiki.vault.saved_pages import dated_name, free_path, save_page

DRAFTS = "wiki/drafts"

_RELEVANT = 0.5  # of the best source's score
_LONGEST_TOPIC = 300


@dataclass(frozen=True)
class ComposeRequest:
    search: Request
    compare: tuple[str, ...]
    pandoc: bool
    output: Path | None
    save: bool
    writer: WriterName | None
    max_cost: float | None

    def __post_init__(self) -> None:
        if len(self.compare) == 1:
            raise InvalidRequest("A comparison needs two sources or more.", "Give --compare once for each.")
        if not self.compare and not self.search.text.strip():
            raise InvalidRequest("There is nothing to compose.", "Name a topic, or two sources with --compare.")
        if self.output and self.save:
            raise InvalidRequest("--output and --save both say where the draft goes.", "Use one of them.")
        if self.output and self.output.suffix.lower() == ".bib":
            raise InvalidRequest("The output is the draft, and its .bib is written beside it.", "End the name in .md.")
        for path in [self.output, self.output.with_suffix(".bib")][: 1 + self.pandoc] if self.output else ():
            if path.exists():
                raise _exists(path)


def compose(root: Path, request: ComposeRequest, progress: Progress) -> ComposeReport:
    notes: list[str] = []
    topic = one_line(request.search.text)[:_LONGEST_TOPIC]
    chosen = _named(root, request, progress) if request.compare else _relevant(root, request, notes, progress)
    catch_up(root, progress)
    with reading(root) as stores:
        works = _works(stores, chosen, notes)
        if request.compare:
            names = [short_title(work.title) or work.title for work in works]
            title, sections = " vs. ".join(names) + (f": {topic}" if topic else ""), comparison(topic, works)
        else:
            title, sections = topic[:1].upper() + topic[1:], survey(stores.catalog, topic, works)
        if not sections:
            raise PaperNotFound("These sources have no published statements.", "See `researchwiki status`.")
        report = ComposeReport(title, "", [work.id for work in works], "extractive", notes=notes)
        models = open_models(stores, request.writer, request.max_cost)
        if model := models.for_kind("compose"):
            sections = _worded(stores, models, model, topic, title, works, sections, notes, progress)
            writer = model.settings.model if any(section.prose for section in sections) else report.writer
            report = replace(report, writer=writer, cost_usd=models.spent_usd, tasks=models.left)
        if report.tasks:
            return report  # an outline written now would stand in the way of the draft
        return _written(stores, request, report, works, sections)


def _named(root: Path, request: ComposeRequest, progress: Progress) -> list[SearchResult]:
    found = (search(root, Request("", filters={"source": name}), announcing(progress)) for name in request.compare)
    chosen = list({result.id: result for one in found for result in one.results[:1]}.values())
    if len(chosen) < 2:
        raise InvalidRequest("A comparison needs two different sources.", "List them with `researchwiki query`.")
    return chosen


def _relevant(root: Path, request: ComposeRequest, notes: list[str], progress: Progress) -> list[SearchResult]:
    """A draft is for others to read, so a private source is in it only if the reader named it."""
    is_named = bool(request.search.filters.get("source"))
    found = search(root, replace(request.search, public=not is_named, readers_filters=True), announcing(progress))
    notes += [note for note in found.notes if "has been" not in note]
    if found.answer is None:
        hint = (
            found.notes[-1] if not found.layers_read else "Try other words, or add sources with `researchwiki ingest`."
        )
        raise PaperNotFound(f"The wiki has nothing on “{one_line(request.search.text)[:_LONGEST_TOPIC]}”.", hint)
    least = 0 if is_named else _RELEVANT * min(found.results[0].score, 1)
    relevant = [result for result in found.results if result.score >= least]
    notes += [f"Left out “{r.title}”, which has been {r.state}." for r in relevant if r.state in FLAGGED]
    return [result for result in relevant if result.state not in FLAGGED]


def _works(stores: Stores, chosen: Sequence[SearchResult], notes: list[str]) -> list[SurveyedWork]:
    works = []
    for result in chosen:
        record = stores.library.record(result.id) if result.id in stores.library else None
        if record and record.claims:
            works.append(SurveyedWork(result.id, result.title, result.published_date or "", result.state or "", record))
            notes += [f"“{result.title}” is private. Mind who reads the draft."] if result.private else []
        else:
            notes.append(f"Left out “{result.title}”, which has no published statements.")
    return works


def _worded(
    stores: Stores,
    models: Models,
    model: Model,
    topic: str,
    title: str,
    works: Sequence[SurveyedWork],
    sections: Sequence[OutlineSection],
    notes: list[str],
    progress: Progress,
) -> list[OutlineSection]:
    titles = {work.id: work.title for work in works if model.may_see(work.id) and work.state not in FLAGGED}
    # The title of a comparison names every source.
    subject = title if len(titles) == len(works) else topic or "A comparison"
    prompts, worded, failed = load_prompts(stores.layout.root).compose, list(sections), 0
    drafter = Drafter(stores, models, model, titles)
    notes += [
        f"“{work.title}” is private, so it is quoted, and {model.settings.model} was not shown it."
        for work in works
        if not model.may_see(work.id)
    ]
    for number, section in enumerate(sections):
        material = [cited for point in section.points if point.source in titles for cited in point.citations]
        if not material:
            continue
        progress(f"Asking {model.settings.model}", number, len(sections))
        try:
            sentences = drafter.draft("compose", prompts, f"{subject}. {section.heading}", material)
        except Waiting:
            continue
        except ModelError as error:
            notes.append(f"From “{section.heading}” on, the draft is an outline. {error.message} {error.hint}".strip())
            break
        prose = tuple(Point(sentence.text, sentence.citations) for sentence in sentences if not sentence.reasons)
        worded[number] = replace(section, prose=prose)
        failed += len(sentences) - len(prose)
    notes += [f"Left out: {count(failed, 'sentence')} that failed the check."] if failed else []
    notes += dict.fromkeys(drafter.notes)
    return worded


def _written(
    stores: Stores,
    request: ComposeRequest,
    report: ComposeReport,
    works: Sequence[SurveyedWork],
    sections: Sequence[OutlineSection],
) -> ComposeReport:
    folder, name = stores.layout.vault / DRAFTS, dated_name(stores, report.title)
    # A Pandoc draft is no use without its .bib, so it always goes to a file.
    path = request.output or (free_path(folder, name) if request.pandoc else None)
    style: CitationStyle = Wikilinks(Site(stores.library, stores.runs, stores.settings, stores.clock))
    bib = path.with_suffix(".bib") if path and request.pandoc else None
    if bib:
        cited = bibliography.works(stores.catalog, report.sources)
        style = PandocKeys({work.entry.id: work.key for work in cited}, {work.id: work.title for work in works})
        report = replace(report, bibtex=bibliography.bibtex(cited))
    context = draft_context(style, works, sections, shared_results(works)) | {
        "title": style.text(report.title) if bib else report.title,
        "date": stores.clock.today(),
        "writer": report.writer,
        "bibliography": bib and bib.name,
    }
    text = Renderer(read_templates(stores.layout.root)).render("draft.md.j2", context)
    files = [_create(file, content) for file, content in ((bib, report.bibtex), (path, text)) if file and content]
    if request.save and not path:
        files.append(save_page(folder, name, "draft", text))
    return replace(report, markdown=text, files=[str(file) for file in files])


def _create(path: Path, text: str) -> Path:
    if not swap_file(path, text.encode(), expected=None):
        raise _exists(path)
    return path


def _exists(path: Path) -> WorkspaceError:
    return WorkspaceError(f"{path} exists, and was not overwritten.", "Name another file, or delete that one.")
