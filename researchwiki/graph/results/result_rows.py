"""A result in the form that two papers' results can be compared in: what was tested, on what, and how."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from researchwiki.domain.base import Value
from researchwiki.domain.record import Evidence, Record, Result
from researchwiki.domain.source import Source
from researchwiki.graph.concepts.concept_names import is_general, name_key
from researchwiki.hashing import digest
from researchwiki.text.benchmarks import BENCHMARKS
from researchwiki.text.numbers import find_numbers
from researchwiki.text.words import content_words, fold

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
_SPLIT = re.compile(
    r"\b(?:(dev|development|val|valid|validation)|(test)|(train|training)(?= set| split))\b(?: set| split)?", re.I
)
_SHOTS = re.compile(r"\b(\d+|zero|one|two|three|five|few)[- ]shots?\b", re.IGNORECASE)
_COUNTS = {"zero": "0", "one": "1", "two": "2", "three": "3", "five": "5"}
_SAMPLE = re.compile(r"\b\d[\d,]* (?:tasks|questions|examples|problems|seeds|runs)\b", re.IGNORECASE)


class Setting(NamedTuple):
    """Each part is empty where the paper does not state it."""

    split: str
    shots: str
    rest: str  # the base model, a variant, a subset

    def clashes(self, other: "Setting") -> bool:
        return any(ours and theirs and ours != theirs for ours, theirs in zip(self, other, strict=True))


class ResultRow(Value):
    """One number of one paper."""

    method: str
    dataset: str
    metric: str
    value: str
    setting: str = ""
    own: bool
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
        return read_setting(self.setting)


@lru_cache(maxsize=4096)
def read_setting(text: str) -> Setting:
    text = fold(text)
    split, shots = _SPLIT.search(text), _SHOTS.search(text)
    rest = _SAMPLE.sub("", _SHOTS.sub("", _SPLIT.sub("", text)))
    parts = (name_key(part) for part in re.split("[,;]", rest) if content_words(part) or re.search(r"\d", part))
    return Setting(
        split=("dev", "test", "train")[(split.lastindex or 1) - 1] if split else "",
        shots=f"{_COUNTS.get(shots[1].lower(), shots[1].lower())}-shot" if shots else "",
        rest=" ".join(sorted(parts)),
    )


def lower_is_better(metric: str, rows: Iterable[ResultRow] = ()) -> bool:
    """What most of the rows say. Where they do not, the metric's name is all there is to go by."""
    lead = sum(1 if row.lower_is_better else -1 for row in rows if row.lower_is_better is not None)
    return lead > 0 if lead else bool(_LOWER_IS_BETTER.search(metric))


def rows_of(source: Source, record: Record) -> list[ResultRow]:
    """A result that gives its baseline's value is two rows."""
    # An abbreviation of two or three letters means nothing outside its paper.
    names = {alias: term.name for term in record.terms for alias in term.aliases if len(alias) <= 3}
    rows = [row for result in record.results for row in _rows(source, result, names)]
    in_percent = {(row.dataset_key, row.metric_key) for row in rows if row.amount > 1 or "%" in row.value}
    distinct: dict[object, ResultRow] = {}
    for row in rows:
        is_fraction = _IS_A_SHARE.search(row.metric) and (row.dataset_key, row.metric_key) not in in_percent
        scaled = row.replace(amount=round(100 * row.amount, 6), step=100 * row.step) if is_fraction else row
        distinct.setdefault((row.dataset_key, row.metric_key, row.method_key, row.conditions, row.amount), scaled)
    return list(distinct.values())


def _rows(source: Source, result: Result, names: dict[str, str]) -> Iterator[ResultRow]:
    split = _SPLIT.search(result.dataset)
    dataset = _SPLIT.sub("", result.dataset).strip(" (),")
    dataset = _KNOWN.get(name_key(dataset)) or names.get(dataset, dataset)
    metric = re.sub(r"\(%\)|[↑↓%]", "", result.metric).strip()
    metric = _METRICS.get(name_key(metric)) or names.get(metric, metric)
    metric = _METRICS.get(name_key(metric), metric)
    if not name_key(dataset) or not name_key(metric) or is_general(dataset):
        return
    for named, value, own in (
        (result.method, result.value, result.own),
        (result.baseline, result.baseline_value, False),
    ):
        numbers = find_numbers(value)
        # "+3.1" is a gain over something, and no score.
        if not numbers or not name_key(named) or value.lstrip().startswith("+") or numbers[0].unit == "points":
            continue
        method = _OURS.sub("", named)
        setting = [*_ASIDE.findall(method), split[0] if split else "", *result.setting.split(", ")]
        method = _ASIDE.sub("", method) or method
        # One table has "LLaMA-7B" where another has a column for the size.
        if (size := next(filter(_SIZE.fullmatch, setting), None)) and not _SIZE.search(method):
            method = f"{method} {size}"
            setting.remove(size)
        is_local = _UNNAMED.search(method) or is_general(method)
        yield ResultRow(
            method=method[:_LONGEST],
            dataset=dataset[:_LONGEST],
            metric=metric[:_LONGEST],
            value=value[:_LONGEST],
            setting=", ".join(filter(None, setting))[:_LONGEST],
            own=own,
            lower_is_better=result.lower_is_better,
            amount=float(numbers[0].value),
            step=10.0 ** int(numbers[0].value.as_tuple().exponent),
            unit=numbers[0].unit.strip("%"),
            method_key=digest(source.id, method) if is_local else name_key(method),
            evidence=tuple(item.replace(box=None, pieces=(), section=()) for item in result.evidence),
            remark=None if own else result.remark,
        )
