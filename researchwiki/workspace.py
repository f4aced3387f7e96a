"""The Python API. Each method imports its stage when called, so that a query does not load the PDF reader."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable
from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

from researchwiki.report_parts import Progress, no_progress
from researchwiki.search.query_result import Depth, QueryResult
from researchwiki.search.request import LIST_LIMIT, LIST_OPENING, USUAL_LIMIT, Filters, QueryOptions, Request
from researchwiki.store.layout import find_workspace

if TYPE_CHECKING:
    from researchwiki.commands.audit.receipts import AuditReport
    from researchwiki.commands.compose.compose_report import ComposeReport
    from researchwiki.commands.review.queue import Decision
    from researchwiki.commands.table.table_report import ListedTable, TableReport
    from researchwiki.reports import (
        BuildReport,
        DoctorReport,
        ExportReport,
        IngestReport,
        ReleaseReport,
        RemoveReport,
        ReviewReport,
        RewriteReport,
        StatusReport,
    )
    from researchwiki.settings.writer_names import WriterName

PathLike = str | os.PathLike[str]


class Workspace:
    """A folder with `config/`, `records/`, `index.yaml` and a vault. Settings are read afresh by each call."""

    def __init__(self, root: Path) -> None:
        self.root = root

    def __repr__(self) -> str:
        return f"Workspace({str(self.root)!r})"

    @classmethod
    def open(cls, path: PathLike | None = None) -> Workspace:
        """With no path: `RESEARCHWIKI_WORKSPACE`, else the nearest workspace at or above the current folder."""
        return cls(find_workspace(path))

    @classmethod
    def init(cls, path: PathLike) -> Workspace:
        """Makes a workspace. In an existing one, it only adds what is missing."""
        from researchwiki.commands.init import create_workspace

        root = Path(path).expanduser().resolve()
        create_workspace(root)
        return cls(root)

    def ingest(
        self,
        sources: PathLike | Iterable[PathLike] = (),
        *more: PathLike,
        top: int | None = None,
        query: str | None = None,
        date_from: date | None = None,
        date_to: date | None = None,
        zotero: str | bool | None = None,
        readwise: bool = False,
        writer: WriterName | None = None,
        max_cost: float | None = None,
        private: bool = False,
        batch: bool = False,
        figures: bool = False,
        dry_run: bool = False,
        parts: Iterable[PathLike] = (),
        without: Iterable[str] = (),
        notebooklm: bool = False,
        progress: Progress = no_progress,
    ) -> IngestReport:
        """Adds the named sources or, with none, does the daily run. A source that fails is in `problems`.

        `zotero` is a collection's name, or True for the whole library.
        """
        from researchwiki.commands.ingest import IngestRequest, ingest

        named: Iterable[PathLike] = [sources] if isinstance(sources, str | os.PathLike) else sources
        arguments = tuple(os.fspath(source) for source in [*named, *more])
        request = IngestRequest(
            arguments,
            top,
            query,
            date_from,
            date_to,
            writer,
            max_cost,
            private,
            dry_run,
            batch=batch,
            figures=figures,
            zotero=zotero if isinstance(zotero, str) else "" if zotero else None,
            readwise=readwise,
        )
        joined = tuple(str(part) for part in ([parts] if isinstance(parts, str | os.PathLike) else parts))
        request = replace(request, parts=joined, without=_names(without), notebooklm=notebooklm)
        return ingest(self.root, request, progress)

    def build(self, *, restore: Iterable[str] = (), progress: Progress = no_progress) -> BuildReport:
        """Renders the vault and the export with no network and no model. `restore` names deleted pages, or `all`."""
        from researchwiki.commands.build import build

        return build(self.root, _names(restore), progress)

    def rewrite(
        self,
        sources: Iterable[str] = (),
        *,
        writer: WriterName | None = None,
        max_cost: float | None = None,
        reparse: bool = False,
        html: bool = False,
        check: bool = False,
        batch: bool = False,
        figures: bool = False,
        dry_run: bool = False,
        confirm: Callable[[RewriteReport], bool] = lambda _plan: True,
        progress: Progress = no_progress,
    ) -> RewriteReport:
        """Writes the named records again or, with none, the stale ones. `confirm` sees the plan first.

        With `check`, a critic reads those that have had none, and nothing is written again.
        """
        from researchwiki.commands.rewrite.rewrite_records import RewriteRequest, rewrite

        return rewrite(
            self.root,
            RewriteRequest(_names(sources), writer, max_cost, reparse or html, dry_run, batch, check, figures, html),
            confirm,
            progress,
        )

    def remove(
        self,
        sources: Iterable[str] = (),
        *,
        run: str | None = None,
        dry_run: bool = False,
        progress: Progress = no_progress,
    ) -> RemoveReport:
        """Takes out the named sources, or those that a run added."""
        from researchwiki.commands.remove import remove

        return remove(self.root, _names(sources), run, dry_run=dry_run, progress=progress)

    def release(self, sources: Iterable[str], *, progress: Progress = no_progress) -> ReleaseReport:
        """Lets private sources into the export, the API, MCP and remote models."""
        from researchwiki.commands.release import release

        return release(self.root, _names(sources), progress)

    def review(self, source: str | None = None, limit: int = 20, *, everything: bool = False) -> ReviewReport:
        """Lists what needs your decision. With `everything` or a source, also what does not."""
        from researchwiki.commands.review.queue import list_items

        return list_items(self.root, source, limit, everything=everything)

    def decide(self, items: Iterable[str], decision: Decision, text: str | None = None) -> None:
        """Accepts, edits or dismisses items that `review` listed."""
        from researchwiki.commands.review.queue import decide

        decide(self.root, _names(items), decision, text)

    def doctor(
        self, *, fix: bool = False, fetch: bool = False, full: bool = False, progress: Progress = no_progress
    ) -> DoctorReport:
        """Checks the workspace. `fix` makes the safe repairs, and `fetch` downloads full texts that are absent.

        What passed before and has not changed is taken as sound, unless the check is `full`.
        """
        from researchwiki.commands.doctor.checkup import doctor

        return doctor(self.root, fix=fix, fetch=fetch, full=full, progress=progress)

    def export(self) -> ExportReport:
        """Brings `export/` up to date, and with it the pages that it points at."""
        from researchwiki.reports import ExportReport

        self.build()
        folder = self.root / "export"
        return ExportReport(str(folder), len(list(folder.glob("sources/*.json"))))

    def query(
        self,
        text: str = "",
        limit: int | None = None,
        depth: Depth = "auto",
        *,
        lexical: bool = False,
        writer: WriterName | None = None,
        max_cost: float | None = None,
        save: bool = False,
        progress: Progress = no_progress,
        **filters: Unpack[QueryOptions],
    ) -> QueryResult:
        """Searches the summaries first, and goes deeper only if they do not answer. With no text, lists sources.

        The limit is 10 sources, or 200 for a whole list, which `whole_list=True` or "which papers…" asks for.
        """
        from researchwiki.commands.query.ask import query

        whole_list = filters.pop("whole_list", False)
        usual = LIST_LIMIT if whole_list or LIST_OPENING.match(text) else USUAL_LIMIT
        request = Request(text, usual if limit is None else limit, depth, lexical, filters, whole_list=whole_list)
        return query(self.root, request, writer, max_cost, save, progress)

    def compose(
        self,
        topic: str = "",
        *,
        compare: Iterable[str] = (),
        limit: int = 12,
        pandoc: bool = False,
        output: PathLike | None = None,
        save: bool = False,
        lexical: bool = False,
        writer: WriterName | None = None,
        max_cost: float | None = None,
        progress: Progress = no_progress,
        outline: PathLike | None = None,
        latex: bool = False,
        **filters: Unpack[Filters],
    ) -> ComposeReport:
        """Drafts a survey of a topic, a comparison of the named sources, or the sections of an outline."""
        from researchwiki.commands.compose.compose_draft import compose
        from researchwiki.commands.compose.compose_request import ComposeRequest

        search = Request(topic, limit, lexical=lexical, filters=filters)
        file, plan = (None if path is None else Path(path).expanduser().absolute() for path in (output, outline))
        request = ComposeRequest(search, _names(compare), pandoc, file, save, writer, max_cost, plan, latex)
        return compose(self.root, request, progress)

    def audit(
        self,
        drafts: PathLike | Iterable[PathLike],
        *,
        bib: PathLike | Iterable[PathLike] = (),
        strict: bool = False,
        writer: WriterName | None = None,
        max_cost: float | None = None,
        progress: Progress = no_progress,
    ) -> AuditReport:
        """Checks each citation of Markdown or LaTeX drafts against its source, and writes receipts beside them."""
        from researchwiki.commands.audit.audit_drafts import AuditRequest, audit

        return audit(self.root, AuditRequest(_paths(drafts), _paths(bib), strict, writer, max_cost), progress)

    def table(
        self,
        name: str,
        columns: Iterable[str] = (),
        *,
        preset: str | None = None,
        drop_columns: Iterable[str] = (),
        drop_sources: Iterable[str] = (),
        output: PathLike | None = None,
        writer: WriterName | None = None,
        max_cost: float | None = None,
        again: bool = False,
        dry_run: bool = False,
        confirm: Callable[[TableReport], bool] = lambda _plan: True,
        progress: Progress = no_progress,
        **filters: Unpack[Filters],
    ) -> TableReport:
        """Makes or extends a table with a row for each source, and fills it. `confirm` sees the cost first."""
        from researchwiki.commands.table.definition import Changes
        from researchwiki.commands.table.run_table import TableRequest, run_table

        changes = Changes(_names(columns), preset, filters, _names(drop_columns), _names(drop_sources))
        file = None if output is None else Path(output).expanduser().resolve()
        return run_table(
            self.root, TableRequest(name, changes, file, writer, max_cost, again, dry_run), confirm, progress
        )

    def tables(self) -> list[ListedTable]:
        from researchwiki.commands.table.run_table import list_tables

        return list_tables(self.root)

    def drop_table(self, name: str, *, progress: Progress = no_progress) -> list[str]:
        """A page with the reader's words in it is archived. Returns where."""
        from researchwiki.commands.table.run_table import drop_table

        return drop_table(self.root, name, progress)

    def status(self, *, dismiss: bool = False) -> StatusReport:
        """With `dismiss`, the failures that stand are cleared first."""
        from researchwiki.commands.status import status

        return status(self.root, dismiss=dismiss)


def _paths(paths: PathLike | Iterable[PathLike]) -> tuple[Path, ...]:
    named: Iterable[PathLike] = [paths] if isinstance(paths, str | os.PathLike) else paths
    return tuple(Path(path).expanduser().absolute() for path in named)


def _names(names: Iterable[str]) -> tuple[str, ...]:
    return (names,) if isinstance(names, str) else tuple(names)
