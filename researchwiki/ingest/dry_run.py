"""`--dry-run`: what a run would take, write and cost."""

import math
import os
from collections.abc import Sequence
from pathlib import Path

from researchwiki.fetch.arrival import Wanted
from researchwiki.fetch.tools import Tools
from researchwiki.ingest.author import Author
from researchwiki.ingest.register import Registrar
from researchwiki.reports import IngestReport, Plan, Problem, SourceSummary
from researchwiki.store.page_table import page_path
from researchwiki.vault.file_names import page_name

_PARSE_SECONDS = 2.0


def plan_ingest(
    registrar: Registrar,
    tools: Tools,
    author: Author,
    wanted: Sequence[Wanted],
    to_write: Sequence[str],
    report: IngestReport,
) -> Plan:
    """Nothing is downloaded or parsed, so each source is costed as a typical paper."""
    stores = registrar.stores
    picks, downloads = [], 0
    for item in wanted:
        if held := stores.library.find([item.held_as] if item.held_as else []):
            report.unchanged.append(held)
        elif item.error:
            report.problems.append(Problem(item.label, item.error.message, item.error.hint))
        else:
            picks.append(_pick(registrar, item))
            downloads += item.downloads
    for source_id in to_write:
        page = page_path(stores.catalog, source_id)
        picks.append(SourceSummary(source_id, stores.library.source(source_id).title, page=page, why=("unfinished",)))

    seconds, cost = max(downloads * tools.arxiv.delay if downloads else 0, len(picks) * _PARSE_SECONDS), 0.0
    if picks and author.roles.writer:
        typical = author.estimate(None)
        rounds = math.ceil(len(picks) / author.roles.parallel_calls)
        seconds, cost = max(seconds + typical.seconds, rounds * typical.seconds), len(picks) * typical.cost_usd
        if cost > author.models.caps.run_usd:
            report.notes.append(
                f"That is over this run's cap of {author.models.caps.run_usd:.2f} USD. "
                "Papers past the cap would get extractive pages and wait for an upgrade."
            )
    return Plan(picks, _files(registrar, picks), round(seconds), round(cost, 2))


def _pick(registrar: Registrar, wanted: Wanted) -> SourceSummary:
    name = Path(wanted.label).stem if os.path.exists(wanted.label) else wanted.label  # noqa: PTH110 (long URLs)
    title = (wanted.metadata and wanted.metadata.title) or name
    return SourceSummary(
        id=registrar.free_id(title, wanted.label),
        title=title,
        arxiv_id=wanted.metadata.arxiv_id if wanted.metadata else None,
        page=f"wiki/sources/{page_name(title)}.md",
        score=wanted.pick.score if wanted.pick else None,
        why=wanted.pick.reasons if wanted.pick else (),
    )


def _files(registrar: Registrar, picks: Sequence[SourceSummary]) -> list[str]:
    if not picks:
        return []
    today, vault = registrar.stores.clock.today(), registrar.stores.settings.vault
    in_vault = [
        *(pick.page for pick in picks),
        f"wiki/daily/Papers {today}.md",
        f"raw/{today:%Y-%m}/",
        "index.md",
        "log.md",
    ]
    return [*(f"{vault}/{path}" for path in in_vault if path), "index.yaml", "records/", "export/"]
