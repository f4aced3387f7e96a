"""`compose`: choose the sources, arrange their statements, have a model word them if there is one, and write."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from researchwiki.build.catch_up import catch_up
from researchwiki.build.pages.site import Site
from researchwiki.commands.audit.auditor import Auditor
from researchwiki.commands.audit.citing_text import CitingText, DraftCitation, without_marks
from researchwiki.commands.compose.chosen_works import Chooser
from researchwiki.commands.compose.citation_styles import CitationStyle, NatbibKeys, PandocKeys, Wikilinks
from researchwiki.commands.compose.compose_report import ComposeReport
from researchwiki.commands.compose.compose_request import ComposeRequest, already_there
from researchwiki.commands.compose.draft_layout import draft_context
from researchwiki.commands.compose.draft_outline import (
    OutlineSection,
    SurveyedWork,
    as_outlined,
    comparison,
    shared_results,
    survey,
)
from researchwiki.commands.compose.model_prose import ModelProse
from researchwiki.commands.compose.readers_outline import read_outline
from researchwiki.commands.drafting import open_models
from researchwiki.errors import PaperNotFound
from researchwiki.export import bibliography
from researchwiki.llm.faults import Waiting
from researchwiki.render.markdown import Markdown
from researchwiki.render.renderer import Renderer
from researchwiki.reports import Progress
from researchwiki.store.defaults import read_templates
from researchwiki.store.files import swap_file
from researchwiki.store.stores import Stores, reading
from researchwiki.text.plain import count, one_line
from researchwiki.text.titles import short_title
from researchwiki.vault.link_style import LinkStyle, link_targets
from researchwiki.vault.saved_pages import dated_name, free_path, save_page

DRAFTS = "wiki/drafts"

_LONGEST_TOPIC = 300


def compose(root: Path, request: ComposeRequest, progress: Progress) -> ComposeReport:
    notes: list[str] = []
    outline = read_outline(request.outline) if request.outline else None
    topic = one_line(request.search.text or (outline.title if outline else ""))[:_LONGEST_TOPIC]
    catch_up(root, progress)
    with reading(root) as stores:
        chooser = Chooser(stores, replace(request.search, text=topic), notes, progress)
        works = chooser.named(request.compare) if request.compare else [] if outline else chooser.on_topic()
        title = _title(topic, works if request.compare else ())
        sections: list[OutlineSection] = []
        if outline and request.outline:
            among = [work.id for work in works]
            wanted = [(one, [] if one.only_groups else chooser.for_section(one, among)) for one in outline.sections]
            notes += [
                f"The wiki has nothing on “{one.heading}”." for one, own in wanted if not (own or one.only_groups)
            ]
            title, sections = outline.title or title or request.outline.stem, as_outlined(topic, wanted)
            works = list({work.id: work for section in sections for work in section.works}.values())
        elif request.compare:
            sections = comparison(topic, works)
        if not works:
            raise PaperNotFound("No source for this draft has published statements.", "See `researchwiki status`.")
        models = open_models(stores, request.writer, request.max_cost)
        model = models.for_kind("compose")
        prose = model and ModelProse(stores, models, model, works, notes)
        with suppress(Waiting):
            sections = sections or survey(stores.catalog, topic, works, prose.themes(topic) if prose else {})
        if prose:
            # The title of a comparison names every source.
            sections = prose.worded(title if prose.sees(works) else topic or "A comparison", sections, progress)
        writer = model.settings.model if model and any(section.prose for section in sections) else "extractive"
        report = ComposeReport(title, "", [w.id for w in works], writer, cost_usd=models.spent_usd, tasks=models.left)
        if not report.tasks:  # an outline written now would stand in the way of the draft
            chooser.note_missing(works)
            report = _written(stores, request, report, works, _passing_audit(stores, sections, notes))
    return replace(report, notes=list(dict.fromkeys(notes)))


def _title(topic: str, compared: Sequence[SurveyedWork]) -> str:
    names = " vs. ".join(short_title(work.title) or work.title for work in compared)
    return ": ".join(filter(None, [names, topic])) if names else topic[:1].upper() + topic[1:]


def _passing_audit(stores: Stores, sections: Sequence[OutlineSection], notes: list[str]) -> list[OutlineSection]:
    """`audit` is stricter than the check of a page in one thing: words in quotation marks must be the paper's."""
    points = [point for section in sections for point in (*section.prose, *section.points) if not point.is_quotation]
    draft = CitingText()
    for place, point in enumerate(points):
        marks = (draft.mark(DraftCitation("key", cited.source, place)) for cited in point.citations)
        draft.add(f"{without_marks(point.text)} {''.join(marks)}")
    receipts = Auditor(stores).receipts(draft, {}, None)
    failed = {points[receipt.line] for receipt in receipts if receipt.verdict == "ADJUST"}
    notes += [f"Left out: {count(len(failed), 'sentence')} that would fail an audit."] if failed else []
    return [
        replace(
            section,
            points=tuple(point for point in section.points if point not in failed),
            prose=tuple(point for point in section.prose if point not in failed),
        )
        for section in sections
    ]


def _written(
    stores: Stores,
    request: ComposeRequest,
    report: ComposeReport,
    works: Sequence[SurveyedWork],
    sections: Sequence[OutlineSection],
) -> ComposeReport:
    folder, name = stores.layout.vault / DRAFTS, dated_name(stores, report.title)
    path, bib, title = request.output, None, report.title
    style: CitationStyle = Wikilinks(Site(stores.library, stores.runs, stores.settings, stores.clock))
    if request.has_bib:
        # Such a draft is no use without its .bib, so it always goes to a file.
        path = path or free_path(folder, name).with_suffix(".tex" if request.is_latex else ".md")
        bib, cited = path.with_suffix(".bib"), bibliography.works(stores.catalog, report.sources)
        keys, titles = {work.entry.id: work.key for work in cited}, {work.id: work.title for work in works}
        style = (NatbibKeys if request.is_latex else PandocKeys)(keys, titles)
        report, title = replace(report, bibtex=bibliography.bibtex(cited)), style.text(title)
    context = draft_context(style, works, sections, shared_results(works)) | {
        "title": title,
        "date": stores.clock.today(),
        "writer": report.writer,
        "bibliography": bib and (Markdown(bib.stem) if request.is_latex else bib.name),
    }
    template = "draft.tex.j2" if request.is_latex else "draft.md.j2"
    text = Renderer(read_templates(stores.layout.root)).render(template, context)
    files = [_create(file, content) for file, content in ((bib, report.bibtex), (path, text)) if file and content]
    if request.save and not path:
        files.append(save_page(folder, name, "draft", text))
        link_style = LinkStyle(stores.layout, stores.settings.links, lambda: link_targets(stores.layout))
        link_style.restyle(f"{DRAFTS}/{files[-1].name}")
    report = replace(report, latex=text) if request.is_latex else replace(report, markdown=text)
    return replace(report, files=[str(file) for file in files])


def _create(path: Path, text: str) -> Path:
    if not swap_file(path, text.encode(), expected=None):
        raise already_there(path)
    return path
