"""Reads a reply into a Draft. It was paid for, so a slip in its form is mended; its content is for the verifier."""

import re
from typing import Any, get_args

from pydantic_core import from_json

from researchwiki.domain.draft import (
    Authorship,
    ClaimKind,
    Draft,
    DraftQuestion,
    DraftResult,
    DraftStatement,
    DraftTerm,
    Heading,
    Statistics,
    TermKind,
)
from researchwiki.llm.call import Json
from researchwiki.llm.faults import ASK_AGAIN, BadReply
from researchwiki.write.model.schema import MOST

_BOLD = re.compile(r"(?<!\w)\*\*([^*]+)\*\*(?!\w)")
_BULLET_SIGN = re.compile(r"^[*•] |^- (?!\d)")
_BRACKETED_NUMBERS = re.compile(r" ?\[(\d[\d, ]{0,40})\]")
_NUMBER = re.compile(r"-?\d{1,9}")
_NOT_GIVEN = ("n/a", "none", "null", "unknown", "not reported", "-")
_TERM_KINDS: dict[str, TermKind] = {kind: kind for kind in get_args(TermKind)} | {"benchmark": "dataset"}


def read_reply(text: str, authorship: Authorship) -> Draft:
    reply = _json_object(text)
    if not reply.keys() & MOST.keys():
        raise BadReply(f"The reply of {authorship.model} is not the JSON that was asked for.", ASK_AGAIN)
    return Draft(
        authorship=authorship,
        statements=tuple(
            _statement(heading, item) for heading in get_args(Heading) for item in _items(reply, heading, "text")
        ),
        results=tuple(_result(item) for item in _items(reply, "results", "value")),
        terms=tuple(_term(item) for item in _items(reply, "terms", "name")),
        questions=tuple(
            DraftQuestion(text=_sentence(item), cites=_cites(item)) for item in _items(reply, "questions", "text")
        ),
    )


def _json_object(text: str) -> Json:
    """A server that ignores the schema lets the model think aloud first, or wrap its JSON in a code fence."""
    if text.lstrip().startswith("<think>"):
        text = text.partition("</think>")[2]
    try:
        return _fields(from_json(text[text.find("{") : text.rfind("}") + 1]))
    except ValueError:
        return {}


def _fields(value: Any) -> Json:
    return {name.lower(): field for name, field in value.items()} if isinstance(value, dict) else {}


def _items(reply: Json, part: str, needed: str) -> list[Json]:
    items = (_fields(item) for item in _as_list(reply.get(part)))
    return [item for item in items if _text(item.get(needed))]


def _statement(heading: Heading, item: Json) -> DraftStatement:
    flags = {_choice(flag) for flag in _as_list(item.get("flags"))}
    kind: ClaimKind = (
        "hypothesis" if "hypothesis" in flags else "interpretation" if "interpretation" in flags else "fact"
    )
    label = _text(item.get("label")).rstrip(":")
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


def _result(item: Json) -> DraftResult:
    return DraftResult(
        method=_given(item.get("method")),
        dataset=_given(item.get("dataset")),
        metric=_given(item.get("metric")),
        value=_text(item.get("value")),
        setting=_given(item.get("setting")),
        baseline=_given(item.get("baseline")),
        baseline_value=_given(item.get("baseline_value")),
        own=_choice(item.get("own")) not in ("false", "no"),
        cites=_cites(item),
    )


def _term(item: Json) -> DraftTerm:
    name = _text(item.get("name"))
    return DraftTerm(
        name=name,
        kind=_TERM_KINDS.get(_choice(item.get("kind")), "concept"),
        aliases=tuple(alias for alias in _texts(item.get("aliases")) if alias != name),
        defined=_choice(item.get("defined")) in ("true", "yes"),
        cites=_cites(item),
    )


def _sentence(item: Json) -> str:
    """The text, without its own passage numbers, which the verifier would take for invented figures."""
    cites = set(_cites(item))

    def unless_cited(found: re.Match[str]) -> str:
        return "" if {int(number) for number in _NUMBER.findall(found[1])} <= cites else found[0]

    return _BRACKETED_NUMBERS.sub(unless_cited, _BULLET_SIGN.sub("", _text(item.get("text")))).strip()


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
