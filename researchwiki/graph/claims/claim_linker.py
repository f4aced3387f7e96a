"""Brings what the catalogue knows of claims up to date with what was touched.

What must be worked out again is itself kept as touched facts. So `link` may run any number of times before a compile
ends, and `link_public` still sees all of it.
"""

import json
from collections.abc import Mapping

from researchwiki.graph.claims.assessment import update_assessment
from researchwiki.graph.claims.bearings import load_bearings, prune_bearings, sources_with_bearings
from researchwiki.graph.claims.canonical import regroup
from researchwiki.graph.claims.claim_files import ClaimDecisions, Neighbours, folder, neighbours_file
from researchwiki.graph.claims.claim_rows import note_source, touch_around
from researchwiki.graph.claims.scope import View
from researchwiki.graph.concepts.meanings import Scope
from researchwiki.graph.conflicts.case_file_ticks import ruling_on
from researchwiki.graph.conflicts.detection import update_prose
from researchwiki.graph.conflicts.numeric import update_numeric
from researchwiki.graph.results.comparisons import update_dataset
from researchwiki.settings.schema import ClaimSettings
from researchwiki.store.facts import CLAIM_DECISIONS, CLAIM_SETTINGS, About
from researchwiki.store.files import read_value
from researchwiki.store.library import Library
from researchwiki.store.stamps import stamps_under


class ClaimLinker:
    def __init__(self, library: Library, settings: ClaimSettings) -> None:
        self._library = library
        self._catalog = library.catalog
        self._settings = settings

    def note(self) -> None:
        """Copies the claims and results of changed sources into the catalogue, each once in a run."""
        catalog, decisions = self._catalog, ClaimDecisions.load(self._library.layout)
        changed = self._notice_decisions(decisions)
        if catalog.observe(CLAIM_SETTINGS, self._settings.model_dump_json()):
            changed |= set(self._library.ids())
        for source_id in sorted(changed | catalog.touched(About.SOURCE)):
            files = catalog.value("SELECT stamp FROM sources WHERE id = ?", source_id)
            noted = About.NOTED.of(f"{source_id} {files}")
            if source_id in changed or not catalog.is_touched(noted):
                note_source(self._library, source_id, self._settings.weights, decisions)
                catalog.touch([noted])

    def link(self) -> None:
        """Changes no file."""
        self.note()
        self._notice_files()
        self._derive("all")

    def propose_conflicts(self) -> None:
        """The part of `link` that a judge waits for."""
        self._notice_files()
        view = self._view("all")
        for wording in self._catalog.touched(About.WORDING):
            update_prose(view, wording)

    def take_rulings(self, case_files: Mapping[str, str]) -> None:
        """Stores what the reader ticked and wrote in these pages, which are given by their conflict's id."""
        decisions = ClaimDecisions.load(self._library.layout)
        rulings = decisions.rulings | {conflict: ruling_on(page) for conflict, page in case_files.items()}
        rulings = {conflict: ruling for conflict, ruling in sorted(rulings.items()) if ruling.tick or ruling.text}
        if rulings != decisions.rulings:
            decisions.replace(rulings=rulings).save(self._library.layout)
            self.link()

    def forget_removed(self) -> None:
        for source_id in self._catalog.touched(About.SOURCE):
            if source_id not in self._library:
                neighbours_file(self._library.layout, source_id).unlink(missing_ok=True)
        self._notice_files()
        arrived = self._catalog.touched(About.CLAIM_FILE)
        stale = {each for each in sources_with_bearings(self._library.layout) if f"bearings/{each}.json" in arrived}
        for source_id in stale | self._borne_on_by_changes():
            prune_bearings(self._library, source_id)

    def link_public(self) -> None:
        """Runs once the index is written, since a hand edit there can make a source private."""
        for source_id in sorted(self._catalog.touched(About.ENTRY)):
            touch_around(self._catalog, source_id)
        self._derive("public")

    def _borne_on_by_changes(self) -> set[str]:
        layout, changed = self._library.layout, self._catalog.touched(About.SOURCE, About.ENTRY)
        return {
            source_id
            for source_id in (sources_with_bearings(layout) if changed else ())
            if source_id in changed or any(each.source in changed for each in load_bearings(layout, source_id))
        }

    def _view(self, scope: Scope) -> View:
        layout = self._library.layout
        return View(self._catalog, layout, scope, self._settings, ClaimDecisions.load(layout))

    def _derive(self, scope: Scope) -> None:
        catalog, view = self._catalog, self._view(scope)
        for dataset in catalog.touched(About.TEST):
            update_dataset(view, dataset)
        update_numeric(view, catalog.touched(About.ENTRANT))
        wordings = _with_company(view, catalog.touched(About.WORDING))
        regroup(view, wordings)
        for wording in sorted(wordings):
            update_prose(view, wording)
        for source_id in sorted(catalog.touched(About.TO_ASSESS, About.EDGES) | self._borne_on_by_changes()):
            update_assessment(view, source_id)

    def _notice_decisions(self, now: ClaimDecisions) -> set[str]:
        """Returns the sources whose claims must be noted again."""
        before = ClaimDecisions.model_validate_json(self._catalog.fingerprint(CLAIM_DECISIONS) or "{}")
        if not self._catalog.observe(CLAIM_DECISIONS, now.model_dump_json()):
            return set()
        ruled = {conflict for conflict, _ in before.rulings.items() ^ now.rulings.items()}
        for conflict in ruled | {conflict for conflict, _ in before.real.items() ^ now.real.items()}:
            self._reopen(conflict)
        pairs = before.pairs.items() ^ now.pairs.items()
        self._catalog.touch(About.WORDING.of(wording) for pair, _ in pairs for wording in pair.split("/"))
        claims = (set(before.split) ^ set(now.split)) | (set(before.reviewed) ^ set(now.reviewed))
        claims |= {claim for claim, _ in before.holds.items() ^ now.holds.items()}
        return {claim.partition("/")[0] for claim in claims}

    def _notice_files(self) -> None:
        catalog, top = self._catalog, folder(self._library.layout)
        known = catalog.fingerprints(About.CLAIM_FILE)
        files = stamps_under(top, (".json",))
        for path in {path for path, _ in known.items() ^ files.items()}:
            if path in files:
                catalog.observe(About.CLAIM_FILE.of(path), files[path])
            else:
                catalog.observe_gone(About.CLAIM_FILE.of(path))
            kind, _, name = path.removesuffix(".json").partition("/")
            if kind == "verdicts":
                self._reopen(f"conflict:{name}")
            elif kind == "bearings":
                catalog.touch([About.TO_ASSESS.of(name)])
            elif kind == "neighbours":
                self._note_neighbours(name, read_value(top / path, Neighbours) if path in files else None)

    def _note_neighbours(self, source_id: str, neighbours: Neighbours | None) -> None:
        catalog = self._catalog
        wordings = catalog.column("DELETE FROM likenesses WHERE source = ? RETURNING wording", source_id)
        for found in neighbours.found if neighbours else ():
            for wording, other in ((found.wording, found.other), (found.other, found.wording)):
                likeness = {"opposed": found.opposed, "similarity": found.similarity}
                catalog.put("likenesses", wording=wording, other=other, source=source_id, **likeness)
                wordings.append(wording)
        catalog.touch(About.WORDING.of(wording) for wording in wordings)

    def _reopen(self, conflict_id: str) -> None:
        catalog, where = self._catalog, "WHERE scope IN ('all', 'public') AND id = ?"
        entrants = catalog.column(f"SELECT dataset || '-' || method FROM disputes {where}", conflict_id)
        wordings = catalog.column(f"SELECT first FROM conflicts {where} AND kind = 'prose'", conflict_id)
        catalog.touch([*map(About.ENTRANT.of, entrants), *map(About.WORDING.of, wordings)])


def _with_company(view: View, wordings: set[str]) -> set[str]:
    """Those that another claim shares, resembles or opposes, or did until now. Most stand alone, and need no work."""
    found = view.catalog.column(
        "SELECT value FROM json_each(?2) WHERE (SELECT count(*) FROM claims WHERE wording = value) > 1 "
        "OR EXISTS (SELECT 1 FROM likenesses WHERE wording = value) "
        "OR EXISTS (SELECT 1 FROM claims AS own CROSS JOIN claims AS rival USING (topic) "
        "  WHERE own.wording = value AND rival.stance != own.stance) "
        "OR EXISTS (SELECT 1 FROM groupings WHERE scope = ?1 AND wording = value) "
        "OR EXISTS (SELECT 1 FROM conflicts WHERE scope = ?1 AND first = value) "
        "OR EXISTS (SELECT 1 FROM conflicts WHERE scope = ?1 AND second = value)",
        view.scope,
        json.dumps(sorted(wordings)),
    )
    return set(found)
