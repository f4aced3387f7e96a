"""An index entry with known types. The reader may have typed anything into `index.yaml`, or left anything out."""

import math
from typing import Annotated, Any

from pydantic import BeforeValidator, ConfigDict, Field

from researchwiki.domain.base import Value


def _text(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(_texts(value))
    return "" if value is None else str(value)


def _texts(value: Any) -> list[str]:
    return list(filter(None, map(_text, value if isinstance(value, list | tuple) else [value])))


def _named_texts(value: Any) -> dict[str, str]:
    return {str(name): _text(item) for name, item in value.items()} if isinstance(value, dict) else {}


def _number(value: Any) -> float | None:
    try:
        number = float(value)
    except (TypeError, ValueError, OverflowError):
        return None
    return number if math.isfinite(number) else None


def _whole_number(value: Any) -> int | None:
    number = _number(value)
    return None if number is None else int(number)


Text = Annotated[str, BeforeValidator(_text)]
OptionalText = Annotated[str | None, BeforeValidator(lambda value: _text(value) or None)]
Texts = Annotated[tuple[str, ...], BeforeValidator(_texts)]
Number = Annotated[float | None, BeforeValidator(_number)]


class IndexEntry(Value):
    """A source as `index.yaml` lists it. Keys that the reader added there are kept."""

    model_config = ConfigDict(extra="allow")

    id: str = Field(description="A slug, fixed for life.")
    title: Text = ""
    origin: Text = Field("", description="arxiv, pdf, web, obsidian, readwise, youtube, github or notebooklm.")
    original_path: Text = ""
    source_url: OptionalText = None
    authors: Texts = ()
    published_date: OptionalText = Field(None, description="YYYY, YYYY-MM or YYYY-MM-DD.")
    publication: OptionalText = None
    relevance_score: Number = Field(None, description="From 0 to 1, where 1 means that the reader chose it.")
    summary: Text = ""
    tags: Texts = ()
    uri_full: OptionalText = Field(None, description="Like every `uri_*` and asset, a path from the vault folder.")
    uri_highlights: OptionalText = None
    uri_source_page: OptionalText = None
    assets: Texts = ()
    state: Text = Field("", description="fetched, written, needs_attention, withdrawn or retracted.")
    sha256: OptionalText = None
    ingested: OptionalText = None
    arxiv_id: OptionalText = None
    arxiv_version: Annotated[int | None, BeforeValidator(_whole_number)] = None
    categories: Texts = ()
    rank_score: Number = Field(None, description="The feed's score, for a paper that the feed picked.")
    doi: OptionalText = None
    citation_key: OptionalText = None
    entry_type: OptionalText = Field(None, description="As BibTeX names it, such as inproceedings.")
    entry_fields: Annotated[dict[str, str], BeforeValidator(_named_texts)] = Field(
        default={}, description="Further BibTeX fields, such as pages."
    )
