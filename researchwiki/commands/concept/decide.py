"""`concept add`, `merge`, `split`, `rename`, `ban`, `undo` and `list`: the reader's say in what counts as a concept."""

import difflib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from researchwiki.build.steps import compile_wiki
from researchwiki.build.writing import writing
from researchwiki.commands.linked import linked
from researchwiki.errors import InvalidRequest
from researchwiki.graph.concepts.concept_decisions import ConceptDecisions, Decision
from researchwiki.graph.concepts.concept_names import LONGEST_NAME, name_key
from researchwiki.graph.concepts.concept_queries import (
    ConceptSummary,
    concept_by_id,
    concept_meant_by,
    concept_pages,
    concepts_by_size,
    fullest_spelling,
    keys_meaning,
    names_by_concept,
    names_used_by,
    only_mentioning,
)
from researchwiki.reports import Problem, no_progress
from researchwiki.store.catalog import Catalog
from researchwiki.store.files import move_file
from researchwiki.store.lookup import find_source
from researchwiki.store.page_table import page_path
from researchwiki.store.stores import Stores, reading
from researchwiki.text.abbreviations import parted
from researchwiki.text.plain import count, one_line
from researchwiki.vault.file_names import folded, page_name


@dataclass
class ConceptsReport:
    concepts: list[ConceptSummary]
    decisions: list[str]  # `undo` takes a place in this list, from 1


@dataclass
class DecisionReport:
    decision: str
    number: int
    undone: bool = False
    problems: list[Problem] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def exit_code(self) -> int:
        return 3 if self.problems else 0


@dataclass(frozen=True)
class FoundConcept:
    """A name that some source uses."""

    spelling: str  # one that the sources use, whatever the reader has renamed it to
    keys: frozenset[str]
    page: str | None

    def page_or_fail(self) -> str:
        if self.page is None:
            raise InvalidRequest(
                f"{self.spelling} has no page.",
                "Unless it is banned, `researchwiki concept add NAME` gives it one.",
            )
        return self.page


def find_concept(catalog: Catalog, name: str) -> FoundConcept:
    """By its page's file name, its own name, an alias or its id."""
    key = name_key(parted(name)[0])
    concepts = concept_pages(catalog)
    named = (each.id for each in concepts if name in (each.id, each.name, each.target))
    alike = (each.id for each in concepts if key in (name_key(each.name), name_key(each.target)))
    page = next(named, None) or next(alike, None) or concept_meant_by(catalog, key)
    keys = (keys_meaning(catalog, page) if page else []) or [key]
    spelling = fullest_spelling(catalog, keys)
    if spelling is None:
        names = {each.name.casefold(): each.name for each in concepts}
        near = [names[match] for match in difflib.get_close_matches(name.casefold(), names)]
        hint = f"Did you mean {' or '.join(near)}?" if near else "`researchwiki concept list` shows the concepts."
        raise InvalidRequest(f"No source names a concept called {name}.", hint)
    return FoundConcept(spelling, frozenset(keys), page)


def list_concepts(root: Path) -> ConceptsReport:
    with linked(root) as stores:
        return ConceptsReport(
            concepts_by_size(stores.catalog),
            [str(decision) for decision in ConceptDecisions.load(stores.layout).made],
        )


def add(root: Path, name: str, aliases: Sequence[str] = ()) -> DecisionReport:
    """Gives a name a page, which lists the papers that use it now and those that come later."""
    given = [part for each in (name, *aliases) for part in parted(one_line(_checked(each)))]
    names = {name_key(each): each for each in given}

    def decide(stores: Stores) -> Decision:
        for number, made in enumerate(ConceptDecisions.load(stores.layout).made, 1):
            if made.action == "ban" and not names.keys().isdisjoint(made.keys):
                raise InvalidRequest(f"You chose to {made}.", f"Run `researchwiki concept undo {number}`.")
        pages = {concept_meant_by(stores.catalog, key) for key in names}
        if len(pages - {None}) > 1:
            raise InvalidRequest(
                "These are names of different concepts.", "`researchwiki concept merge NAME OTHER` joins them."
            )
        if None not in pages:
            raise InvalidRequest(f"{name} has a page already.", "To add a paper to it, edit the paper's `concepts`.")
        return Decision(action="add", names=tuple(names.values()))

    report = _decide(root, decide)
    with reading(root) as stores:
        if concept := concept_meant_by(stores.catalog, next(iter(names))):
            using, (mentioning, _) = concept_by_id(stores.catalog, concept), only_mentioning(stores.catalog, concept, 1)
            page = page_path(stores.catalog, concept) or using.name
            report.notes.append(f"{page} lists {count(using.papers, 'paper')}, and {mentioning} more mention it.")
    return report


def merge(root: Path, kept: str, others: Sequence[str]) -> DecisionReport:
    def decide(stores: Stores) -> Decision:
        first, *rest = (find_concept(stores.catalog, name) for name in (kept, *others))
        if not (rest := [other for other in rest if first.keys.isdisjoint(other.keys)]):
            raise InvalidRequest(f"{' and '.join([kept, *others])} are one concept already.")
        return Decision(action="merge", names=tuple(found.spelling for found in (first, *rest)), page=first.page or "")

    return _decide(root, decide)


def split(root: Path, name: str, other: str, sources: Sequence[str] = ()) -> DecisionReport:
    """Parts an alias from its concept or, with `sources`, gives the name another meaning in those."""

    def decide(stores: Stores) -> Decision:
        found, key = find_concept(stores.catalog, name), name_key(_checked(other))
        if sources:
            return _split_by_source(stores, found, other, sources)
        if key not in found.keys or len(found.keys) < 2:
            raise InvalidRequest(
                f"{other} is not one of several names of {name}.",
                "If some papers mean something else by the same name, name each with --source.",
            )
        for number, made in enumerate(ConceptDecisions.load(stores.layout).made, 1):
            if made.action == "merge" and key in made.keys:
                raise InvalidRequest(f"You chose to {made}.", f"Run `researchwiki concept undo {number}`.")
        return Decision(action="split", names=(found.spelling,), to=one_line(other))

    return _decide(root, decide)


def rename(root: Path, name: str, new_name: str) -> DecisionReport:
    def decide(stores: Stores) -> Decision:
        found, key = find_concept(stores.catalog, name), name_key(_checked(new_name))
        page = found.page_or_fail()
        names = [other for other_page, other in names_by_concept(stores.catalog).items() if other_page != page]
        if concept_meant_by(stores.catalog, key) not in (None, page) or key in map(name_key, names):
            raise InvalidRequest(
                f"{new_name} names another concept.", "To join the two, use `researchwiki concept merge NAME OTHER`."
            )
        return Decision(action="rename", names=(found.spelling,), to=one_line(new_name))

    return _decide(root, decide)


def ban(root: Path, name: str) -> DecisionReport:
    return _decide(root, lambda stores: Decision(action="ban", names=(find_concept(stores.catalog, name).spelling,)))


def undo(root: Path, number: int | None = None) -> DecisionReport:
    """Takes back the decision with this number, or the last."""
    with writing(root) as stores:
        made = list(ConceptDecisions.load(stores.layout).made)
        number = len(made) if number is None else number
        if not 1 <= number <= len(made):
            raise InvalidRequest(
                f"There is no decision {number}." if made else "There is no decision to take back.",
                "`researchwiki concept list` numbers them.",
            )
        compile_wiki(stores, no_progress)
        report = DecisionReport(str(made.pop(number - 1)), number, undone=True)
        return _apply(stores, made, report)


def _split_by_source(stores: Stores, found: FoundConcept, other: str, sources: Sequence[str]) -> Decision:
    if name_key(other) in found.keys:
        raise InvalidRequest(f"{other} is a name of the same concept.", "Give the other meaning a name of its own.")
    ids = tuple(dict.fromkeys(find_source(stores.library, source) for source in sources))
    names = []
    for source_id in ids:
        own = [name for key, name in names_used_by(stores.catalog, source_id).items() if key in found.keys]
        if not own:
            raise InvalidRequest(f"{source_id} does not name {found.spelling}.", "Its page lists those that do.")
        names += own
    return Decision(action="split", names=tuple(dict.fromkeys(names)), to=one_line(other), sources=ids)


def _checked(name: str) -> str:
    if not name_key(name) or len(name) > LONGEST_NAME:
        raise InvalidRequest(f"A name needs a letter or a digit, and at most {LONGEST_NAME} characters.")
    return name


def _decide(root: Path, decide: Callable[[Stores], Decision]) -> DecisionReport:
    with writing(root) as stores:
        compile_wiki(stores, no_progress)  # names are looked up in the catalogue, which may be new
        decision = decide(stores)
        made = [*(earlier for earlier in ConceptDecisions.load(stores.layout).made if earlier != decision), decision]
        return _apply(stores, made, DecisionReport(str(decision), len(made)))


def _apply(stores: Stores, made: list[Decision], report: DecisionReport) -> DecisionReport:
    before = names_by_concept(stores.catalog)
    ConceptDecisions(made=tuple(made)).save(stores.layout)
    built = compile_wiki(stores, no_progress)
    report.problems, report.notes = built.problems, built.notes
    after = names_by_concept(stores.catalog)
    renamed = [(page, name) for page, name in after.items() if before.get(page, name) != name]
    if [page for page, name in renamed if _rename_file(stores, page, name)]:
        report.problems = compile_wiki(stores, no_progress).problems
    return report


def _rename_file(stores: Stores, page_id: str, name: str) -> bool:
    """Renames the page in its folder, as the reader could in Obsidian. The next compilation mends our links."""
    path = page_path(stores.catalog, page_id)
    if path is None:
        return False
    file = stores.layout.vault / path
    renamed = file.with_name(f"{page_name(name)}.md")
    if any(folded(other.name) == folded(renamed.name) for other in file.parent.iterdir() if other != file):
        return False
    move_file(file, renamed)
    return True
