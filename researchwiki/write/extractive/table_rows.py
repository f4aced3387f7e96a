"""Result rows, from tables whose method, dataset, metric and value can all be told. A doubtful cell is left out."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby

from researchwiki.domain.document import Table
from researchwiki.domain.draft import DraftResult, Paper, Passage
from researchwiki.text.benchmarks import BENCHMARKS, usual_metric
from researchwiki.text.sections import block_roles
from researchwiki.write.extractive.cues import any_name
from researchwiki.write.extractive.term_words import METRIC

_LIMIT = 200
_MIN_CONFIDENCE = 0.7

_VALUE = re.compile(r"(\d{1,3}(?:\.\d+)? ?%?)(?: ?± ?[\d.]+%?| ?\([-+−±↑↓] ?[\d.]+%?\))?[*∗†‡]*")
_METRIC = re.compile(
    rf"(?<![\w-])(?:{METRIC.pattern}|(?:top-\d+ )?accuracy|accuracies|acc|precision|recall|solve rate|success"
    r"|sr|correlation)(?![\w@-])",
    re.IGNORECASE,
)
_METHOD_COLUMN = re.compile(
    r"(?<!base )\b(?:model|method|system|approach|approache|algorithm|agent|retriever|technique|framework|l?lm)s?$|^$",
    re.I,
)
_DATASET_COLUMN = re.compile(r"datasets?|benchmarks?|tasks?|", re.IGNORECASE)
_SPLIT = re.compile(r"(?:dev|test|val|valid|validation|\d+-shot|zero-shot|few-shot|top-\d+|word|token)?", re.IGNORECASE)
_NO_SCORE = re.compile(
    r"[Δ∆#/]|\b(?:avg|average|mean|all|gain|diff|cost|time|size|tokens|params?|throughput|flops)\b", re.I
)
_NAME_AND_METRIC = re.compile(r"[A-Z][\w-]+ \([\w@.-]+\)")
_VERSION = r"(?: v?\d\.\d\b|-\w+)?"
_NOT_RESULTS = re.compile(r"statistics|hyper-?parameters|ablation|number of|contamination", re.IGNORECASE)
_NOT_A_METHOD = re.compile(
    r"^(?:[^A-Za-z]|w/|with\b|without\b|no\b|avg|average|mean\b|total|overall|upper|lower|metric|all\b)| \d+\.\d+ \d"
    r"|:$",
    re.I,
)
_DECORATION = re.compile(r"\s*(?:\[[^\]]*\]|\([^()]*(?:\d{4}[a-z]?|et al\.?)\)|\(%\)|§ ?[\d.]+|[*∗†‡§↑↓]|\^\w+)")
_SIZES = ("", "small", "base", "large", "xl")  # printed as a subscript, which the text runs into the name
_ALSO_WORDS = ("APPS", "DROP", "GLUE", "MATH")
_CONDITIONS = (
    re.compile(r"\b(?:zero|one|five|few|\d+)-shot\b", re.IGNORECASE),
    re.compile(r"\b(?:dev|development|validation|test)(?= sets?\b| split| results| scores)", re.IGNORECASE),
)
_OURS = re.compile(r"\b(?:ours?|this work|proposed)\b", re.IGNORECASE)


@dataclass(frozen=True)
class _Test:
    """What a value was measured on."""

    dataset: str
    metric: str
    setting: str


class ResultReader:
    def __init__(self, datasets: Iterable[str], own_names: Iterable[str]) -> None:
        names = [name for name in (*datasets, *BENCHMARKS) if name not in _ALSO_WORDS]
        self._dataset = re.compile(
            rf"(?:{any_name(names).pattern}|(?-i:{any_name(_ALSO_WORDS).pattern})){_VERSION}", re.I
        )
        self._own = any_name(f"{name}{size}" for name in own_names for size in _SIZES)

    def read(self, paper: Paper) -> tuple[DraftResult, ...]:
        roles = block_roles(paper.document.blocks)
        results: list[DraftResult] = []
        for _, group in groupby((p for p in paper.passages if p.cells), key=lambda passage: passage.block.id):
            rows = list(group)
            block = rows[0].block
            if block.table and block.confidence >= _MIN_CONFIDENCE and roles[block.id] != "appendix":
                results += _unambiguous(list(self._table(block.table, rows)))
        # When there are too many, other people's numbers go first.
        return tuple(sorted(results, key=lambda result: not result.own)[:_LIMIT])

    def _table(self, table: Table, rows: list[Passage]) -> Iterator[DraftResult]:
        if _NOT_RESULTS.search(table.caption.split(". ")[0]):
            return
        header = [_plain(cell) for cell in table.header]
        datasets_down = 2 * sum(bool(self._dataset.search(row.cells[0])) for row in rows) > len(rows)
        if datasets_down and _DATASET_COLUMN.fullmatch(header[0]):
            yield from self._methods_across(header, table.caption, rows)
        else:
            yield from self._methods_down(header, table.caption, rows)

    def _methods_down(self, header: list[str], caption: str, rows: list[Passage]) -> Iterator[DraftResult]:
        tests = self._tests(header, caption)
        labels = range(min(tests, default=0))
        methods = next((column for column in labels if _METHOD_COLUMN.search(header[column])), None)
        if methods is None:
            return
        for row in rows:
            # Other columns before the first result, such as a model's size, say which variant a row is.
            others = (_plain(row.cells[column]) for column in labels if column != methods)
            variant = [cell for cell in others if any(map(str.isalpha, cell)) and cell.lower() != "none"]
            variant = [cell for cell in variant if cell.partition("-")[0] not in row.cells[methods]]
            for column, test in tests.items():
                yield from self._result(row, column, _plain(row.cells[methods]), test, variant)

    def _tests(self, header: list[str], caption: str) -> dict[int, _Test]:
        tests = {column: test for column, name in enumerate(header) if column and (test := self._test(name, caption))}
        # Unknown words beside a dataset are a group's title if it has one column, and perhaps metrics if it has more.
        columns = Counter(test.dataset for test in tests.values())
        has_titles = any(title and n > 1 for title, n in Counter(test.setting for test in tests.values()).items())
        return {
            column: _conditioned(test, caption, is_titled=has_titles and not header[column].endswith(test.setting))
            for column, test in tests.items()
            if _SPLIT.fullmatch(test.setting) or columns[test.dataset] == 1
        }

    def _methods_across(self, header: list[str], caption: str, rows: list[Passage]) -> Iterator[DraftResult]:
        for row in rows:
            if (test := self._test(_plain(row.cells[0]), caption)) and _SPLIT.fullmatch(test.setting):
                for column, method in enumerate(header):
                    if column and not (_METRIC.search(method) or _SPLIT.fullmatch(method) or _NO_SCORE.search(method)):
                        yield from self._result(row, column, method, test, [])

    def _test(self, label: str, caption: str) -> _Test | None:
        """A label names the dataset, the metric or both. The caption must name just one of what it lacks."""
        setting = _METRIC.sub("", self._dataset.sub("", label)).strip(" (),:.")
        dataset, metric = _only(self._dataset, label), _only(_METRIC, label)
        if metric and not dataset and _NAME_AND_METRIC.fullmatch(label) and not _SPLIT.fullmatch(setting):
            return _Test(setting, metric, "") if setting in caption and not _NO_SCORE.search(setting) else None
        if _NO_SCORE.search(setting) or not (dataset or ((metric or setting) and _SPLIT.fullmatch(setting))):
            return None
        if not self._dataset.search(label):
            dataset = _only(self._dataset, caption)
        if not _METRIC.search(label):
            metric = _metric_in(caption, usual_metric(dataset))
        return _Test(dataset, metric, setting) if dataset and metric else None

    def _result(self, row: Passage, column: int, method: str, test: _Test, variant: list[str]) -> Iterator[DraftResult]:
        value = _VALUE.fullmatch(row.cells[column].strip())
        if value and method and not _NOT_A_METHOD.search(method):
            yield DraftResult(
                method=method,
                dataset=test.dataset,
                metric=test.metric,
                value=value[1].strip(),
                column=column,
                setting=", ".join(filter(None, [*variant, test.setting])),
                own=bool(_OURS.search(method) or self._own.search(method)),
                cites=(row.number,),
            )


def _conditioned(test: _Test, caption: str, *, is_titled: bool) -> _Test:
    """With the split and the number of examples that the caption gives for the whole table."""
    own = "" if is_titled and not re.search(r"(?i)dev|test|val|shot|\d", test.setting) else test.setting
    stated = (_only(pattern, caption) for pattern in _CONDITIONS if not pattern.search(f"{own} set"))
    return _Test(test.dataset, test.metric, ", ".join(filter(None, [own, *map(str.lower, stated)])))


def _metric_in(caption: str, usual: str) -> str:
    """The one that the caption names, else the dataset's usual one. "Exact match accuracy" is one metric."""
    caption = re.sub(rf"({METRIC.pattern})\)? accuracy", r"\1", caption, flags=re.IGNORECASE)
    return _only(_METRIC, caption) or (usual if usual in caption.lower() or not _METRIC.search(caption) else "")


def _unambiguous(results: list[DraftResult]) -> list[DraftResult]:
    """Two values for the same thing differ by something that was not read, so neither can be trusted."""
    subjects = [(result.method, result.dataset, result.metric, result.setting) for result in results]
    counts = Counter(subjects)
    return [result for result, subject in zip(results, subjects, strict=True) if counts[subject] == 1]


def _only(pattern: re.Pattern[str], text: str) -> str:
    found = {match[0].lower(): match[0] for match in pattern.finditer(text)}
    return found.popitem()[1] if len(found) == 1 else ""


def _plain(cell: str) -> str:
    return _DECORATION.sub("", cell).strip(" ,")
