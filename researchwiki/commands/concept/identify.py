"""`concept identify`: gives the public sources' terms the ids of a vocabulary."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from researchwiki.build.steps import compile_wiki
from researchwiki.build.writing import writing
from researchwiki.errors import InvalidRequest, SourceUnavailable
from researchwiki.fetch.vocabularies import VOCABULARIES
from researchwiki.graph.concepts.concept_names import name_key
from researchwiki.graph.concepts.ontology_ids import Answers, OntologyIds, PublicName, public_names
from researchwiki.net.web import Web
from researchwiki.parse.vocabulary_file import read_vocabulary
from researchwiki.reports import Problem, Progress, no_progress
from researchwiki.text.plain import count

_HUMAN = 9606


@dataclass
class IdentifyReport:
    vocabulary: str
    asked: list[str] = field(default_factory=list)  # the names that were sent, or in a dry run would be
    ids: dict[str, list[str]] = field(default_factory=dict)  # the names that have each
    ambiguous: list[str] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)

    @property
    def exit_code(self) -> int:
        return 3 if self.problems else 0


def identify(root: Path, given: str, organism: int, progress: Progress, *, dry_run: bool) -> IdentifyReport:
    """`given` is a service's name or a file's."""
    report, service = IdentifyReport(_label(given, organism)), VOCABULARIES.get(given.lower())
    with writing(root) as stores:
        own = {} if service else _read(Path(given).expanduser(), stores.settings.limits.megabytes)
        compile_wiki(stores, no_progress)  # so that a source that was just marked private is left out
        stored, names = OntologyIds.load(stores.layout), public_names(stores.catalog)
        if service:
            names = [each for each in names if service.takes(each.name, is_alias=each.is_alias)]
            answers = dict(stored.vocabularies.get(report.vocabulary, Answers()).ids)
            report.asked = sorted({each.name for each in names} - answers.keys())
        else:
            answers = {each.name: own[key] for each in names if (key := name_key(each.name)) in own}
        try:
            if service and not dry_run:
                _ask(partial(service.ids, Web(stores.settings), organism=organism), answers, report, progress)
        finally:
            found = Answers(ids=answers, terms=_settled(names, answers, report))
            if not dry_run:
                stored.replace(vocabularies=stored.vocabularies | {report.vocabulary: found}).save(stores.layout)
        report.problems += [] if dry_run else compile_wiki(stores, no_progress).problems
        return report


def forget(root: Path, given: str, organism: int) -> IdentifyReport:
    with writing(root) as stores:
        stored, label = OntologyIds.load(stores.layout), _label(given, organism)
        if label not in stored.vocabularies:
            raise InvalidRequest(
                f"No ids of {label} are stored.", f"Stored: {', '.join(stored.vocabularies) or 'none'}."
            )
        kept = {name: answers for name, answers in stored.vocabularies.items() if name != label}
        stored.replace(vocabularies=kept).save(stores.layout)
        return IdentifyReport(label, problems=compile_wiki(stores, no_progress).problems)


def _label(given: str, organism: int) -> str:
    if given.lower() == "uniprot" and organism != _HUMAN:
        return f"uniprot --organism {organism}"
    return given.lower() if given.lower() in VOCABULARIES else Path(given).name


def _read(path: Path, megabytes: float) -> dict[str, tuple[str, ...]]:
    """The ids by the key of a name."""
    if not path.is_file():
        raise InvalidRequest(f"There is no vocabulary {path}.", f"Name {', '.join(VOCABULARIES)} or a CSV file.")
    if path.stat().st_size > megabytes * 1e6:
        raise InvalidRequest(f"{path} is over {megabytes:g} MB.", "Raise `limits.megabytes` in config/settings.yaml.")
    found = defaultdict(set)
    for name, identifier in read_vocabulary(path.read_bytes()):
        found[name_key(name)].add(identifier)
    return {key: tuple(sorted(ids)) for key, ids in found.items()}


def _ask(
    ids_of: Callable[[str], list[str]], answers: dict[str, tuple[str, ...]], report: IdentifyReport, progress: Progress
) -> None:
    """A failure is no answer, so the next run asks again. Once a service is down, its session sends nothing more."""
    failed: dict[tuple[str, str], int] = defaultdict(int)
    for done, name in enumerate(report.asked):
        progress(f"Asking {report.vocabulary}", done, len(report.asked))
        try:
            answers[name] = tuple(ids_of(name))
        except SourceUnavailable as error:
            failed[error.message, error.hint] += 1
    report.problems += [Problem(count(names, "name"), *why) for why, names in failed.items()]


def _settled(
    names: Sequence[PublicName], answers: Mapping[str, tuple[str, ...]], report: IdentifyReport
) -> dict[str, str]:
    """By term, the one id of its own name or else of its aliases."""
    by_term: dict[str, list[PublicName]] = defaultdict(list)
    for each in names:
        by_term[each.term] += [each] if answers.get(each.name) else []
    terms = {}
    for term, known in by_term.items():
        best = [each for each in known if not each.is_alias] or known
        ids = {identifier for each in best for identifier in answers[each.name]}
        if len(ids) == 1:
            terms[term] = ids.pop()
            report.ids.setdefault(terms[term], []).append(best[0].name)
        elif ids:
            report.ambiguous.append(best[0].name)
    return terms
