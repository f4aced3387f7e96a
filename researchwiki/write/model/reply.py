"""Reads a reply into a Draft. It was paid for, so a slip in its form is mended; its content is for the checks.

Replies that were stored or ordered under an earlier schema are read too: those have `flags`, and flat results.
"""

import re
from typing import Any, get_args

from researchwiki.domain.draft import (
    MAX_CITES,
    SPLITS,
    Authorship,
    ClaimKind,
    Draft,
    DraftQuestion,
    DraftResult,
    DraftStatement,
    DraftTerm,
    Heading,
    Paper,
    Role,
    Statistics,
    TermKind,
)
from researchwiki.llm.task import Json
from researchwiki.write.model.cells import cell_at
from researchwiki.write.model.reply_schema import MOST

_BOLD = re.compile(r"(?<!\w)\*\*([^*]+)\*\*(?!\w)")
_BULLET_SIGN = re.compile(r"^[*•] |^- (?!\d)")
_BRACKETED_NUMBERS = re.compile(r" ?\[(\d[\d, ]{0,40})\]")
_BRACKETED_MATHS = re.compile(r"\\[(\[] ?(.{1,400}?) ?\\[)\]]")
_OURS = re.compile(r" ?\((?:ours?|this work|proposed)\)|^(?:ours|our (?:method|model|approach))$", re.IGNORECASE)
_NUMBER = re.compile(r"-?\d{1,9}")
_NOT_GIVEN = ("n/a", "none", "null", "unknown", "not reported", "-")
_TERM_KINDS: dict[str, TermKind] = {kind: kind for kind in get_args(TermKind)} | {"benchmark": "dataset"}
_ROLES: dict[str, Role] = {role: role for role in get_args(Role)}


def read_reply(reply: Json, authorship: Authorship, paper: Paper) -> Draft:
    if not reply.keys() & MOST.keys():
        raise ValueError("it has none of the page's parts")
    return Draft(
        authorship=authorship,
        statements=tuple(statement for heading in get_args(Heading) for statement in read_statements(reply, heading)),
        results=tuple(
            result
            for number, item in enumerate(map(_fields, _as_list(reply.get("results"))))
            for result in _results(item, number, paper)
        ),
        terms=tuple(_term(item) for item in _items(reply, "terms", "name")),
        questions=tuple(
            DraftQuestion(text=_sentence(item), cites=_cites(item)) for item in _items(reply, "questions", "text")
        ),
        code_urls=_texts(reply.get("code_url"))[:1],
    )


def read_statements(reply: Json, heading: Heading) -> list[DraftStatement]:
    return [_statement(heading, item) for item in _items(reply, heading, "text")]


def _fields(value: Any) -> Json:
    return value if isinstance(value, dict) else {}


def _items(reply: Json, part: str, *needed: str) -> list[Json]:
    items = (_fields(item) for item in _as_list(reply.get(part)))
    return [item for item in items if any(_text(item.get(name)) for name in needed)]


def _statement(heading: Heading, item: Json) -> DraftStatement:
    flags = {_choice(flag) for flag in (*_as_list(item.get("flags")), item.get("kind"))}
    kind: ClaimKind = (
        "hypothesis" if "hypothesis" in flags else "interpretation" if "interpretation" in flags else "fact"
    )
    label = _text(item.get("label")).strip(" :.*")
    statistics = _fields(item.get("statistics"))
    return DraftStatement(
        heading=heading,
        label=label,
        text=_sentence(item).removeprefix(f"{label}: "),
        cites=_cites(item),
        kind=kind,
        qualifiers=_texts(item.get("qualifiers")),
        statistics=Statistics(**{name: _given(statistics.get(name)) for name in Statistics.model_fields}),
        null_result="null_result" in flags,
        repeats_cited_work="cited_work" in flags,
    )


def _results(item: Json, number: int, paper: Paper) -> list[DraftResult]:
    """The rows of one comparison. The source's own have its first rival as their baseline."""
    if "rows" not in item:
        return [_result(item, paper)] if _text(item.get("cell")) or _text(item.get("value")) else []
    model, rows = _given(item.get("model")), _items(item, "rows", "cell")
    setting = _texts([model, SPLITS.get(_choice(item.get("split"))), item.get("setting")])
    rival = next((row for row in rows if _choice(row.get("origin")) != "own"), {})
    results = []
    for row in rows:
        origin = _choice(row.get("origin"))
        against = {"baseline": rival.get("method"), "baseline_cell": rival.get("cell")} if origin == "own" else {}
        result = _result(item | row | against | {"setting": ", ".join(setting), "own": origin == "own"}, paper)
        results.append(result.replace(model=model, comparison=number, copied=origin == "copied"))
    return results


def _result(item: Json, paper: Paper) -> DraftResult:
    cell, other = (cell_at(_text(item.get(name)), paper) for name in ("cell", "baseline_cell"))
    baseline_value = other.value if other else _given(item.get("baseline_value"))
    lines = [pointed.line for pointed in (cell, other) if pointed and pointed.value]
    return DraftResult(
        # "Ours" names nothing in a table of several papers, so a row with no other name is held back.
        method=_OURS.sub("", _given(item.get("method"))),
        dataset=_given(item.get("dataset")),
        metric=_given(item.get("metric")),
        value=cell.value if cell else _text(item.get("value")),
        column=cell.column if cell and cell.value else None,
        setting=_given(item.get("setting")),
        lower_is_better={"lower": True, "higher": False}.get(_choice(item.get("better"))),
        baseline=_given(item.get("baseline")) if baseline_value else "",
        baseline_value=baseline_value if _given(item.get("baseline")) else "",
        own=_choice(item.get("own")) not in ("false", "no"),
        cites=tuple(dict.fromkeys([*lines, *_cites(item)]))[:MAX_CITES],  # the cells' lines are added by us
    )


def _term(item: Json) -> DraftTerm:
    name = _text(item.get("name"))
    return DraftTerm(
        name=name,
        kind=_TERM_KINDS.get(_choice(item.get("kind")), "concept"),
        aliases=tuple(alias for alias in _texts(item.get("aliases")) if alias != name),
        defined=_choice(item.get("defined")) in ("true", "yes"),
        role=_ROLES.get(_choice(item.get("role"))),
        cites=_cites(item),
    )


def _sentence(item: Json) -> str:
    """The text, without its own passage numbers, which code's half would take for invented figures."""
    cites = set(_cites(item))

    def unless_cited(found: re.Match[str]) -> str:
        return "" if {int(number) for number in _NUMBER.findall(found[1])} <= cites else found[0]

    text = _BRACKETED_MATHS.sub(r"$\1$", _BULLET_SIGN.sub("", _text(item.get("text"))))
    return _BRACKETED_NUMBERS.sub(unless_cited, text).strip()


def _cites(item: Json) -> tuple[int, ...]:
    numbers = (
        int(value) if isinstance(value, float) and value.is_integer() else value
        for value in _as_list(item.get("cites"))
    )
    return tuple(dict.fromkeys(int(found) for value in numbers for found in _NUMBER.findall(_text(value))))


def _as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _text(value: Any) -> str:
    return _BOLD.sub(r"\1", " ".join(str(value).split())) if isinstance(value, str | int | float) else ""


def _given(value: Any) -> str:
    return "" if _text(value).lower() in _NOT_GIVEN else _text(value)


def _texts(value: Any) -> tuple[str, ...]:
    return tuple(dict.fromkeys(text for item in _as_list(value) if (text := _given(item))))


def _choice(value: Any) -> str:
    return _text(value).lower().replace(" ", "_").replace("-", "_")
