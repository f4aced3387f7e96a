"""The reply that a writer should have given: a record's checked parts, in the form of the `write` task."""

from collections import defaultdict
from collections.abc import Sequence

from researchwiki.domain.draft import SPLITS, Passage
from researchwiki.domain.record import Claim, Evidence, Record, Result
from researchwiki.llm.task import Json
from researchwiki.write.model.reply_schema import MOST, REPLY_SCHEMA


class Lines:
    """The numbers of the passages that a prompt shows."""

    def __init__(self, shown: Sequence[Passage]) -> None:
        self._numbers = {(passage.block.id, passage.text): passage.number for passage in shown}

    def of(self, evidence: Sequence[Evidence]) -> list[int]:
        """Empty unless all are shown."""
        numbers = [self._numbers.get((item.block, item.quote), 0) for item in evidence]
        return numbers if all(numbers) else []


def checked_reply(record: Record, lines: Lines) -> Json:
    """Without what rests on a line that is not shown, or on the reader's word alone."""
    ruled = {item for ruling in record.rulings for item in (ruling.result, ruling.question, ruling.term)}
    items: dict[str, list[Json]] = defaultdict(list)
    for claim in record.claims:
        items[claim.heading] += [] if claim.stands_in or claim.accepted else [statement(claim, lines)]
    for term in (term for term in record.terms if term not in ruled):
        items["terms"].append(dict(term) | {"cites": lines.of(term.evidence), "role": term.role or "uses"})
    for question in (question for question in record.questions if question not in ruled):
        items["questions"].append({"cites": lines.of(question.evidence), "text": question.text})
    compared = defaultdict(list)
    for result in record.results:
        if result not in ruled and None not in (result.comparison, result.column) and lines.of(result.evidence):
            compared[result.comparison, result.dataset, result.metric, result.setting].append(result)
    items["results"] = [_comparison(rows, lines) for rows in compared.values()]
    return reply_of(items) | {"code_url": record.code_url or ""}


def reply_of(items: dict[str, list[Json]]) -> Json:
    """With the schema's fields, in its order."""
    parts = REPLY_SCHEMA["properties"]
    return {
        part: [{name: item[name] for name in parts[part]["items"]["properties"]} for item in cited[:most]]
        for part, most in MOST.items()
        for cited in [[item for item in items.get(part, ()) if item["cites"]]]
    } | {"code_url": ""}


def statement(claim: Claim, lines: Lines) -> Json:
    kind = "null_result" if claim.null_result else "cited_work" if claim.repeats_cited_work else claim.kind
    return {"cites": lines.of(claim.evidence), "label": claim.label, "text": claim.text, "kind": kind}


def _comparison(rows: Sequence[Result], lines: Lines) -> Json:
    first = rows[0]
    conditions = first.setting.removeprefix(first.model).strip(", ").split(", ")
    split = next((name for name, words in SPLITS.items() if words in conditions), "unstated")
    cells = [lines.of(row.evidence)[0] for row in rows]
    others = [number for row in rows for number in lines.of(row.evidence) if number not in cells]
    return {
        "cites": list(dict.fromkeys(others or cells[:1]))[:6],
        "dataset": first.dataset,
        "metric": first.metric,
        "model": first.model,
        "split": split,
        "setting": ", ".join(each for each in conditions if each != SPLITS.get(split)),
        "better": {True: "lower", False: "higher", None: "neither"}[first.lower_is_better],
        "rows": [
            {
                "cell": f"{line}:{(row.column or 0) + 1}",
                "method": row.method,
                "origin": "own" if row.own else "copied" if row.copied else "baseline",
            }
            for line, row in zip(cells, rows, strict=True)
        ],
    }
