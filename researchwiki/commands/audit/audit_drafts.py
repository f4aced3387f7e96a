"""Reads drafts and their bibliographies, audits them, and writes the receipts."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from researchwiki.build.catch_up import catch_up
from researchwiki.commands.audit.auditor import Auditor
from researchwiki.commands.audit.citing_text import CitingText
from researchwiki.commands.audit.draft_files import LATEX, MARKDOWN, DraftFiles
from researchwiki.commands.audit.latex_draft import read_latex
from researchwiki.commands.audit.markdown_draft import read_markdown
from researchwiki.commands.audit.receipt_file import SUFFIX, write_receipts
from researchwiki.commands.audit.receipts import FAULTS, AuditReport, Receipt
from researchwiki.commands.drafting import open_models
from researchwiki.domain.source import Metadata
from researchwiki.errors import InvalidRequest, UnreadableFile
from researchwiki.parse.libraries.entry import Entry
from researchwiki.parse.library_export import read_export
from researchwiki.reports import Progress
from researchwiki.settings.writer_names import WriterName
from researchwiki.store.stores import reading
from researchwiki.text.plain import count


@dataclass(frozen=True)
class AuditRequest:
    drafts: tuple[Path, ...]
    bibliographies: tuple[Path, ...]
    strict: bool
    writer: WriterName | None
    max_cost: float | None


def audit(root: Path, request: AuditRequest, progress: Progress) -> AuditReport:
    drafts = {path: _read_draft(path) for path in request.drafts if not path.name.endswith(SUFFIX)}
    catch_up(root, progress)
    with reading(root) as stores:
        models = open_models(stores, request.writer, request.max_cost)
        auditor = Auditor(stores, models, progress=progress)
        files: list[str] = []
        receipts: list[Receipt] = []
        for path, draft in drafts.items():
            auditor.notes += draft.notes
            named = [*request.bibliographies, *_bibliographies(draft, path, auditor.notes)]
            own = list(auditor.receipts(draft, _works(named, auditor.notes), path))
            auditor.notes += [] if own else [f"{path.name} cites no source."]
            files.append(str(write_receipts(stores, path, own, auditor.notes)))
            receipts += own
    if auditor.other_links:
        auditor.notes.append(f"Not checked: {count(auditor.other_links, 'web link')} to neither a source nor a paper.")
    counts = Counter(str(receipt.verdict) for receipt in receipts)
    passed = counts.keys() <= {"VALID"} if request.strict else counts.keys().isdisjoint(FAULTS)
    return AuditReport(receipts, dict(counts), passed, files, auditor.notes, models.spent_usd, models.left)


def _read_draft(path: Path) -> CitingText:
    if not path.is_file():
        raise InvalidRequest(f"There is no file {path}.", "Name a Markdown or LaTeX draft.")
    if path.suffix.lower() not in (*LATEX, *MARKDOWN):
        raise InvalidRequest(
            f"{path.name} is neither Markdown nor LaTeX.", "Convert it, with `pandoc FILE -o draft.md`."
        )
    files = DraftFiles(path)
    text = files.text_of(path)
    return read_latex(text, path, files) if path.suffix.lower() in LATEX else read_markdown(text, files)


def _bibliographies(draft: CitingText, path: Path, notes: list[str]) -> list[Path]:
    """A chapter names none, and then those beside it serve."""
    if not any(citation.kind == "key" for citation in draft.citations):
        return []
    found = []
    for name in draft.bibliographies:
        files = [file for end in ("", ".bib") if (file := path.parent / Path(name + end).expanduser()).is_file()]
        found += files[:1]
        notes += [] if files else [f"{path.name} names the bibliography {name}, which is not there. Pass --bib FILE."]
    return found if draft.bibliographies else sorted(path.parent.glob("*.bib"))


def _works(paths: Iterable[Path], notes: list[str]) -> dict[str, Metadata]:
    works: dict[str, Metadata] = {}
    for path in paths:
        try:
            entries = read_export(path.read_bytes(), path.suffix.lower())
        except UnreadableFile as error:
            entries = [error]
        for entry in entries:
            if isinstance(entry, Entry):
                works.setdefault((entry.metadata.citation_key or "").casefold(), entry.metadata)
            else:
                notes.append(f"{path.name}: {entry.message}")
    return works
