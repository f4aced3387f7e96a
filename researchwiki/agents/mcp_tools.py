"""What an agent can ask. Each docstring is what the agent reads about that tool."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict
from itertools import starmap
from pathlib import Path
from typing import Literal

from researchwiki.agents.bounded_replies import LONGEST_TEXT, Json, reply
from researchwiki.commands.audit.auditor import Auditor
from researchwiki.commands.audit.markdown_draft import read_markdown
from researchwiki.domain.document import Block
from researchwiki.errors import InvalidRequest, PaperNotFound
from researchwiki.export.shapes import Claim, ComparisonFile, Evidence, SourceFile, TableFile
from researchwiki.graph.citations.citation_queries import citing_sentence
from researchwiki.graph.concepts.concept_names import mention_pattern, name_key
from researchwiki.graph.gist_queries import evidence_json
from researchwiki.render.citation import shown_snapshot
from researchwiki.reports import no_progress
from researchwiki.search.excerpts import excerpt
from researchwiki.search.filters import public_source_id
from researchwiki.search.query import search
from researchwiki.search.query_result import FLAGGED, SearchPassage
from researchwiki.search.refresh import Searchable, with_cache
from researchwiki.search.request import Filters, Request
from researchwiki.serve.published import Published, listed, read_item
from researchwiki.store.layout import snapshot_uri
from researchwiki.store.stores import reading
from researchwiki.text.plain import one_line, shortened

_MOST_RESULTS = 20
_DEEPEST_RESULT = 200
_PASSAGE_LENGTH = 600
_LONGEST_PASSAGE = 20_000


class AgentTools:
    def __init__(self, root: Path) -> None:
        self._root = root
        self._wiki = Published(root)

    def search(
        self,
        query: str,
        depth: Literal["auto", "summary", "wiki", "full"] = "auto",
        source: str | None = None,
        author: str | None = None,
        published_from: str | None = None,
        limit: int = 5,
        offset: int = 0,
        tag: str | None = None,
    ) -> Json:
        """Start here. Finds the sources and passages that answer a question, reading summaries before full text.

        `answer` is the best quotation, or null when the wiki does not know. `source` asks one paper. An empty query
        lists the newest sources. `tag` keeps to the sources that have it among the `tags` that `read_source` gives.
        """
        if not (1 <= limit <= _MOST_RESULTS and 0 <= offset <= _DEEPEST_RESULT):
            raise InvalidRequest(f"`limit` runs from 1 to {_MOST_RESULTS}, and `offset` from 0 to {_DEEPEST_RESULT}.")
        public = self._wiki.index().sources
        filters = Filters(source=source, author=author, tag=tag, published_from=published_from)
        found = search(self._root, Request(query, offset + limit + 1, depth, False, filters, True, patient=False))
        cited = [item for sentence in found.sentences for item in sentence.evidence if item.source in public]
        about = {
            "answer": next(map(asdict, cited), None),
            "layers_read": found.layers_read,
            "total": found.total,
            "notes": found.notes,
        }
        results = (
            _heading(public[result.id]) | {"passages": [_found_passage(p, query) for p in result.passages]}
            for result in found.results
            if result.id in public
        )
        return reply(about, results, offset, limit)

    def read_source(
        self, source: str, depth: Literal["summary", "wiki", "highlights", "full"] = "summary", offset: int = 0
    ) -> Json:
        """One source, by its id, arXiv id, DOI or title. Go deeper only if the layer above does not answer.

        `summary` is two sentences, `wiki` its checked statements with their quotes, `highlights` the passages that the
        reader marked, and `full` the text. For one fact, `search` with `source` reads far less than `full`.
        """
        file = self._file(source)
        about = _heading(file.model_dump())
        if depth == "summary":
            concepts = self._wiki.index().concepts_by_source.get(file.id, [])
            more = {"authors": file.authors, "summary": file.tldr, "concepts": [each["name"] for each in concepts]}
            return reply(about | more | {"tags": file.tags}, [], offset)
        if depth == "wiki":
            return reply(about, map(_statement, file.claims), offset)
        if depth == "full":
            return reply(about, (piece for block in self._blocks(file.id) for piece in _pieces(*block)), offset)
        return reply(about, self._marked(file.id), offset)

    def read_concept(self, name: str, offset: int = 0) -> Json:
        """A concept, method or dataset by its name or alias: the sources that use it, and what each says of it."""
        index, key = self._wiki.index(), name_key(name[:LONGEST_TEXT])
        named = (each for each in index.concepts.values() if key in map(name_key, [each["name"], *each["aliases"]]))
        if not (concept := index.concepts.get(name) or next(named, None)):
            raise PaperNotFound("The wiki has no concept of that name.", "Try `search`.")
        mention, users = mention_pattern([concept["name"], *concept["aliases"]]), set(concept["sources"])

        def use(source_id: str) -> Json:
            file = read_item(self._wiki.path("sources", source_id), SourceFile)
            said = [claim for claim in file.claims if mention.search(f"{claim.label} {claim.text}")] or file.claims[:1]
            return _heading(index.sources[source_id]) | {"statements": list(map(_statement, said[:2]))}

        about = {key: concept[key] for key in ("name", "aliases", "kind")} | {"total": len(users)}
        return reply(about, map(use, filter(users.__contains__, index.sources)), offset)

    def read_citations(
        self, source: str, direction: Literal["both", "cites", "cited_by"] = "both", offset: int = 0
    ) -> Json:
        """The sources in the wiki that this one cites, and those that cite it, each with the citing sentence."""
        file, index = self._file(source), self._wiki.index()
        edges = [edge for edge in index.edges_by_source.get(file.id, []) if edge["type"] == "cites"]
        others = {
            "cites": [edge["to"] for edge in edges if edge["from"] == file.id],
            "cited_by": [edge["from"] for edge in edges if edge["to"] == file.id],
        }
        asked = [(way, other) for way in others if direction in (way, "both") for other in others[way]]
        with reading(self._root) as stores:

            def citation(way: str, other: str) -> Json:
                citing, cited = (file.id, other) if way == "cites" else (other, file.id)
                said = citing_sentence(stores.catalog, citing, cited)
                evidence = evidence_json(stores.catalog, citing, said.evidence) if said else []
                return {"direction": way} | _heading(index.sources[other]) | {"evidence": evidence}

            about = _heading(file.model_dump()) | {way: len(ids) for way, ids in others.items()}
            return reply(about, starmap(citation, asked), offset)

    def read_results(self, dataset: str | None = None, source: str | None = None, offset: int = 0) -> Json:
        """Reported numbers: of every paper on a `dataset`, or all of one `source`. With neither, lists the datasets.

        Compare two papers' numbers only if both rows are `ranked` and have the same `metric` and `ranked_in`.
        """
        index, key = self._wiki.index(), name_key((dataset or "")[:LONGEST_TEXT])
        if source:
            file = self._file(source)
            results = [each for each in file.results if key in name_key(each.dataset)]
            rows = (dict(each) | {"column": None, "evidence": _quotes(each.evidence)} for each in results)
            return reply(_heading(file.model_dump()) | {"total": len(results)}, rows, offset)
        if not dataset:
            tests = (
                {name: each[name] for name in ("dataset", "metric", "papers")} for each in index.comparisons.values()
            )
            return reply({"total": len(index.comparisons)}, tests, offset)
        if not (found := [each["id"] for each in index.comparisons.values() if name_key(each["dataset"]) == key]):
            raise PaperNotFound(
                "No two papers in the wiki report on a dataset of that name.",
                "Call this with no arguments for the names, or `search` for a paper and pass it as `source`.",
            )
        files = [read_item(self._wiki.path("comparisons", each), ComparisonFile) for each in found]
        about = {"dataset": files[0].dataset, "left_out": sum(each.left_out for each in files)}
        return reply(about, (row for each in files for row in _compared(each, index.sources)), offset)

    def read_table(self, name: str | None = None, source: str | None = None, offset: int = 0) -> Json:
        """One of the reader's own tables, cell by cell, or only its row for `source`. With no name, lists them.

        Only a cell whose `status` is `answered` is a checked answer. A `passage` was found by search and may be beside
        the point. `not_stated` means that a model found no answer. The other states have no text.
        """
        tables = self._wiki.index().tables
        if not name:
            return reply({"total": len(tables)}, tables.values(), offset)
        named = (key for key, each in tables.items() if each["name"].casefold() == one_line(name).casefold())
        table_id = next(named, name)
        listed(tables, table_id, "table")
        table, only = read_item(self._wiki.path("tables", table_id), TableFile), source and self._file(source).id
        cells = (
            {"source": row.id, "state": row.state if row.state in FLAGGED else None, "column": heading}
            | dict(cell)
            | {"evidence": _quotes(cell.evidence)}
            for row in table.rows
            if row.id == (only or row.id)
            for heading, cell in zip(table.columns, row.cells, strict=True)
        )
        return reply({"name": table.name, "questions": table.questions, "papers": table.papers}, cells, offset)

    def read_evidence(self, source: str, link: str, offset: int = 0) -> Json:
        """The paragraph or table behind a `link` that another tool gave, with the one before and the one after."""
        file = self._file(source)
        blocks, wanted = list(self._blocks(file.id, link)), link.rpartition("^")[2]
        place = next((place for place, (block, _) in enumerate(blocks) if block.id == wanted), None)
        if place is None:
            raise PaperNotFound("This source has no block with that link.", "Pass a `link` just as it was given.")
        around = (piece for block in blocks[max(place - 1, 0) : place + 2] for piece in _pieces(*block))
        return reply(_heading(file.model_dump()), around, offset)

    def audit_passage(self, text: str, source: str | None = None, offset: int = 0) -> Json:
        """Checks your own sentences against the papers that they cite, with no model.

        Cite in Markdown with [[Title]], [@id] or a link. Or give one sentence, and its `source`. VALID is the paper's
        own sentence. ADJUST has a number or quotation that it lacks. For UNVERIFIABLE, judge the passages yourself.
        """
        if len(text) > _LONGEST_PASSAGE:
            raise InvalidRequest(f"The text is longer than {_LONGEST_PASSAGE:,} characters.", "Send it in parts.")
        public = self._wiki.index().sources
        draft = read_markdown(f"{text.rstrip()} [@{{{self._file(source).id}}}]" if source else text)
        with reading(self._root) as stores:
            hidden = {source_id for source_id in stores.library.ids() if source_id not in public}
            receipts = list(Auditor(stores, hidden=hidden).receipts(draft, {}, None))
        if not receipts:
            raise InvalidRequest("No statement in the text cites a source.", "Pass `source`, or cite with [@id].")
        return reply({"total": len(receipts)}, map(asdict, receipts), offset)

    def _file(self, name: str) -> SourceFile:
        def named(wiki: Searchable) -> str:
            return public_source_id(wiki.cache, name[:LONGEST_TEXT])

        public = self._wiki.index().sources
        source_id = name if name in public else with_cache(self._root, named, no_progress)
        listed(public, source_id, "source")
        return read_item(self._wiki.path("sources", source_id), SourceFile)

    def _marked(self, source_id: str) -> list[Json]:
        """The source's words that the reader marked, without the notes on them."""
        with reading(self._root) as stores:
            library = stores.library
            if source_id not in library:
                return []
            source = library.source(source_id)
            documents = filter(None, (library.document(source, snapshot) for snapshot in source.snapshots))
            said = _letters(" ".join(block.text for document in documents for block in document.blocks))
        # A file of highlights from another tool mixes the two, and gives no pages.
        quoted = (each for each in source.highlights if each.text and (each.page or _letters(each.text) in said))
        return [{"text": each.text, "page": each.page} for each in quoted]

    def _blocks(self, source_id: str, link: str = "") -> Iterator[tuple[Block, str]]:
        """Each with its link. A table's `link` may lead into another version than the source's page does."""
        with reading(self._root) as stores:
            library = stores.library
            source = library.source(source_id) if source_id in library else None
            linked = (each for each in source.snapshots if f"/{each.name}.md#" in link) if source else iter(())
            snapshot = source and next(linked, shown_snapshot(source, library.record(source_id)))
            if not (source and snapshot and (document := library.document(source, snapshot))):
                raise PaperNotFound("Its full text is not on this computer.", "Read it at the depth `wiki`.")
        return ((block, f"{snapshot_uri(source, snapshot)}#^{block.id}") for block in document.blocks)


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))


def _found_passage(passage: SearchPassage, query: str) -> Json:
    shown = asdict(passage)
    shown["text"] = excerpt(shown.pop("quote") or passage.text, query, _PASSAGE_LENGTH)
    return shown


def _heading(entry: Json) -> Json:
    return {key: entry.get(key) for key in ("id", "title", "published_date", "state", "citation_key")}


def _statement(claim: Claim) -> Json:
    evidence = [
        {"quote": None if item.quote == claim.text else item.quote, "page": item.page, "link": item.link}
        for item in claim.evidence
    ]
    return {
        "section": claim.section,
        "label": claim.label,
        "text": claim.text,
        "evidence": evidence,
        "conflicts": claim.conflicts,
    }


def _quotes(evidence: Iterable[Evidence]) -> list[Json]:
    return [
        {"quote": shortened(item.quote, _PASSAGE_LENGTH), "page": item.page, "link": item.link} for item in evidence
    ]


def _compared(comparison: ComparisonFile, sources: dict[str, Json]) -> Iterator[Json]:
    test = {"metric": comparison.metric, "lower_is_better": comparison.lower_is_better}
    for table in comparison.tables:
        for row in table.rows:
            paper = {"title": sources[row.source]["title"], "ranked": table.ranked, "ranked_in": table.setting}
            said = row.model_dump(exclude={"amount", "result", "model", "further_conditions"})
            yield test | said | paper | {"evidence": _quotes(row.evidence)}


def _pieces(block: Block, link: str) -> Iterator[Json]:
    for start in range(0, len(block.text), LONGEST_TEXT):
        yield {"kind": block.kind, "text": block.text[start : start + LONGEST_TEXT], "page": block.page, "link": link}
