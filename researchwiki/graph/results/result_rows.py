"""A result in the form that two papers' results can be compared in: what was tested, on what, and how."""

import re
from collections.abc import Iterable, Iterator, Mapping

from researchwiki.domain.base import Value
from researchwiki.domain.record import Evidence, Record, Result
from researchwiki.domain.source import Source
from researchwiki.graph.concepts.concept_names import is_abbreviation, is_general, name_key
from researchwiki.graph.results.result_settings import SPLIT, Setting, read_setting
from researchwiki.hashing import digest
from researchwiki.text.benchmarks import BENCHMARKS
from researchwiki.text.numbers import find_numbers

Spellings = Mapping[str, tuple[str, ...]]  # all that a paper calls a thing, by the key of each of those names

_LONGEST = 100  # characters of a name or a setting
_KNOWN = {name_key(spelling): name for spelling, name in BENCHMARKS.items()}
_METRICS = {
    name_key(spelling): names.partition("|")[0]
    for names in (
        "accuracy|acc|accuracies",
        "exact match|EM|exact match accuracy|exact match score",
        "F1|F1 score|F-score|F-measure",
        "success rate|SR|success|task success rate|task success",
        "perplexity|ppl",
        "BLEU|BLEU score",
        "WER|word error rate",
    )
    for spelling in names.split("|")
}
_LOWER_IS_BETTER = re.compile(
    r"perplexity|error|loss|latency|cost|time|regret|hallucinat|toxic|\b(?:wer|cer|fid|r?mse|mae|ece|tokens|fpr)\b",
    re.I,
)
_IS_A_SHARE = re.compile(r"accuracy|match|f1|rate|precision|recall|pass|hit|auc|auroc|ndcg|mrr|iou|rouge|bleu", re.I)
_OURS = re.compile(r"\s*\((?:ours?|this work|proposed)\)", re.IGNORECASE)
_UNNAMED = re.compile(r"\b(?:ours?|this work|proposed|baselines?|sota|previous|prior|best)\b", re.IGNORECASE)
_ASIDE = re.compile(r"\s*\((?![\d.]+ ?[MBT]\))([^()]*)\)")  # a size in brackets is part of the name
_SIZE = re.compile(r"\b[\d.]+ ?[BT]\b")


class ResultRow(Value):
    """One number of one paper."""

    method: str
    dataset: str
    metric: str
    value: str
    setting: str = ""  # all of it, with the base model
    model: str = ""
    comparison: int | None = None  # None unless a model gave it as one of several rows that were measured alike
    result: int = 0  # its place among the record's results
    own: bool
    copied: bool = False
    amount: float  # a share is in percent, however it was printed
    step: float  # of the last printed digit
    unit: str = ""
    lower_is_better: bool | None = None  # as a model read it in the paper
    method_key: str
    evidence: tuple[Evidence, ...]
    remark: Evidence | None = None

    @property
    def dataset_key(self) -> str:
        return name_key(self.dataset)

    @property
    def metric_key(self) -> str:
        return name_key(f"{self.metric} {self.unit}")

    @property
    def conditions(self) -> Setting:
        return read_setting(self.setting, self.model)

    @property
    def shown_value(self) -> str:
        """A share that was printed as a fraction stands among others in percent."""
        is_scaled = float(find_numbers(self.value)[0].value) != self.amount
        return f"{self.amount:g} (printed as {self.value})" if is_scaled else self.value


def lower_is_better(metric: str, rows: Iterable[ResultRow] = ()) -> bool:
    """What most of the rows say. Where they do not, the metric's name is all there is to go by."""
    lead = sum(1 if row.lower_is_better else -1 for row in rows if row.lower_is_better is not None)
    return lead > 0 if lead else bool(_LOWER_IS_BETTER.search(metric))


def rows_of(source: Source, record: Record) -> list[ResultRow]:
    """A result that gives its baseline's value is two rows, unless the baseline has a result of its own."""
    spellings = spellings_in(record)
    rows = [row for place, result in enumerate(record.results) for row in _rows(source, place, result, spellings)]
    in_percent = {(row.dataset_key, row.metric_key) for row in rows if row.amount > 1 or "%" in row.value}
    distinct: dict[object, ResultRow] = {}
    for row in rows:
        is_fraction = _IS_A_SHARE.search(row.metric) and (row.dataset_key, row.metric_key) not in in_percent
        scaled = row.replace(amount=round(100 * row.amount, 6), step=100 * row.step) if is_fraction else row
        distinct.setdefault((row.dataset_key, row.metric_key, row.method_key, row.conditions, row.amount), scaled)
    return list(distinct.values())


def spellings_in(record: Record) -> Spellings:
    by_alias = {name_key(name): (term.name, *term.aliases) for term in record.terms for name in term.aliases}
    return by_alias | {name_key(term.name): (term.name, *term.aliases) for term in record.terms}


def dataset_name(name: str, spellings: Spellings) -> str:
    return _usual_name(SPLIT.sub("", name).strip(" (),"), _KNOWN, spellings)


def _usual_name(name: str, known: Mapping[str, str], spellings: Spellings) -> str:
    """Of the names that its paper has for one thing, the one that other papers are likeliest to have too."""
    names = spellings.get(name_key(name), (name,))
    if usual := next(filter(None, (known.get(name_key(each)) for each in (name, *names))), None):
        return usual
    # An abbreviation of two or three letters means nothing outside its paper.
    return next((each for each in names if is_abbreviation(each) and len(each) > 3), names[0])


def _rows(source: Source, place: int, result: Result, spellings: Spellings) -> Iterator[ResultRow]:
    split = SPLIT.search(result.dataset)
    dataset = dataset_name(result.dataset, spellings)
    metric = _usual_name(re.sub(r"\(%\)|[↑↓%]", "", result.metric).strip(), _METRICS, spellings)
    if not name_key(dataset) or not name_key(metric) or is_general(dataset):
        return
    stated = [(result.method, result.value, result.own), (result.baseline, result.baseline_value, False)]
    for named, value, own in stated if result.comparison is None else stated[:1]:
        numbers = find_numbers(value)
        # "+3.1" is a gain over something, and no score.
        if not numbers or not name_key(named) or value.lstrip().startswith("+") or numbers[0].unit == "points":
            continue
        method, setting = _OURS.sub("", named), [*result.setting.split(", "), split[0] if split else ""]
        if result.comparison is None:
            method, setting = _sorted_out(method, setting)
        is_local = _UNNAMED.search(method) or is_general(method)
        yield ResultRow(
            method=method[:_LONGEST],
            dataset=dataset[:_LONGEST],
            metric=metric[:_LONGEST],
            value=value[:_LONGEST],
            setting=", ".join(filter(None, setting))[: 2 * _LONGEST],
            model=result.model[:_LONGEST],
            comparison=result.comparison,
            copied=result.copied,
            result=place,
            own=own,
            lower_is_better=result.lower_is_better,
            amount=float(numbers[0].value),
            step=10.0 ** int(numbers[0].value.as_tuple().exponent),
            unit=numbers[0].unit.strip("%"),
            method_key=digest(source.id, method) if is_local else name_key(method),
            evidence=tuple(item.replace(box=None, pieces=(), section=()) for item in _own_cell_first(result, value)),
            remark=None if own else result.remark,
        )


def _sorted_out(method: str, setting: list[str]) -> tuple[str, list[str]]:
    """A table's label may hold a condition, and one table has "LLaMA-7B" where another has a column for the size."""
    setting = [*_ASIDE.findall(method), *setting]
    method = _ASIDE.sub("", method) or method
    if (size := next(filter(_SIZE.fullmatch, setting), None)) and not _SIZE.search(method):
        return f"{method} {size}", [part for part in setting if part != size]
    return method, setting


def _own_cell_first(result: Result, value: str) -> list[Evidence]:
    """Without the table's rows that do not print the value, such as a baseline's."""
    printing = [item for item in result.evidence if value in item.quote]
    if not printing:
        return list(result.evidence)
    return [printing[0], *(item for item in result.evidence if item is not printing[0] and not item.header)]
