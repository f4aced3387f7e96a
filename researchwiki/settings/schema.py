"""The shape of `config/settings.yaml`. The default values and their meanings are in that file."""

import re
from typing import Annotated, Any, Literal, Self
from zoneinfo import ZoneInfo

from pydantic import (
    AfterValidator,
    BeforeValidator,
    ConfigDict,
    Field,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    SerializerFunctionWrapHandler,
    field_validator,
    model_serializer,
    model_validator,
)

from researchwiki.domain.base import Value
from researchwiki.domain.record import Study
from researchwiki.settings.writer_names import PROVIDER_NAMES, WRITER_NAMES, WriterName


def _as_list(value: Any) -> Any:
    """People leave a list empty, or type it as one line with commas."""
    items = value.split(",") if isinstance(value, str) else value or ()
    if not isinstance(items, list | tuple):
        return items
    return [item.strip() if isinstance(item, str) else item for item in items if str(item).strip()]


def _as_paragraph(value: Any) -> Any:
    """JSON has no long strings, so people write a list of lines."""
    is_lines = isinstance(value, list | tuple) and all(isinstance(line, str) for line in value)
    return "\n".join(value) if is_lines else "" if value is None else value


def _known_writer(name: str) -> str:
    if name not in ("auto", *WRITER_NAMES):
        raise ValueError(f"write auto, or one of {', '.join(WRITER_NAMES)}")
    return name


def _tesseract_codes(names: tuple[str, ...]) -> tuple[str, ...]:
    """Tesseract's own way to list them is `eng+deu`, and a package's name has a hyphen where the code has `_`."""
    typed = " ".join(names).replace("+", " ").replace("-", "_").split()
    codes = tuple(dict.fromkeys(code if "/" in code else code.lower() for code in typed))
    if wrong := [code for code in codes if not re.fullmatch(r"[a-z]{3}(_[a-z]+)*|script/\w+", code)]:
        raise ValueError(f"write Tesseract's three-letter codes, such as eng, deu or chi_sim, in place of {wrong[0]}")
    return codes or ("eng",)


Words = Annotated[tuple[str, ...], BeforeValidator(_as_list)]
Paragraph = Annotated[str, BeforeValidator(_as_paragraph)]
AnyCase = BeforeValidator(lambda value: value.lower() if isinstance(value, str) else value)
TaskKind = Literal["write", "check", "answer", "compose", "explain", "audit", "judge", "discover", "grade", "table"]


class Section(Value):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class FeedSettings(Section):
    categories: Words
    top: NonNegativeInt
    runners_up: NonNegativeInt
    look_back_days: PositiveInt
    half_life_days: PositiveFloat


class DailySettings(Section):
    zotero: Words  # names of collections, of which an empty one is the whole library
    readwise: bool

    @field_validator("zotero", mode="plain")
    @classmethod
    def _as_names(cls, value: Any) -> tuple[str, ...]:
        names = ("",) if value is True else _as_list(value)
        return tuple(map(str, names if isinstance(names, list | tuple) else [names]))


class NetworkSettings(Section):
    contact: str | None
    timeout_seconds: PositiveFloat
    retries: NonNegativeInt
    longest_wait_seconds: NonNegativeFloat
    arxiv_html: bool


class Limits(Section):
    megabytes: PositiveFloat
    pages: PositiveInt
    parse_seconds: PositiveFloat


class BudgetSettings(Section):
    run_usd: NonNegativeFloat
    month_usd: NonNegativeFloat


class UpkeepSettings(Section):
    tokens: NonNegativeInt


class Price(Section):
    """USD for a million tokens."""

    input: NonNegativeFloat
    output: NonNegativeFloat


class ModelSettings(Section):
    """The defaults are for a provider that the packaged settings say nothing of."""

    model: str = "default"
    input_tokens: PositiveInt = 12_250
    output_tokens: PositiveInt = 8_000
    timeout_seconds: PositiveFloat = 300
    parallel_calls: PositiveInt = 1

    def with_model(self, model: str | None) -> Self:
        return self.replace(model=model) if model else self


class ClaudeSettings(ModelSettings):
    effort: Annotated[Literal["low", "medium", "high", "xhigh", "max"] | None, AnyCase]


class ServerSettings(ModelSettings):
    url: str


class OpenAISettings(ServerSettings):
    effort: Annotated[Literal["none", "minimal", "low", "medium", "high", "xhigh"] | None, AnyCase] = None

    @model_serializer(mode="wrap")
    def _without_empty_effort(self, serialize: SerializerFunctionWrapHandler) -> dict[str, Any]:
        """Records hold a hash of these settings, and those from before this key must not turn stale."""
        return {key: value for key, value in serialize(self).items() if value is not None}


class CommandSettings(ModelSettings):
    local: bool


class AgentSettings(CommandSettings):
    """Nothing is sent to an agent or waited for, so the settings file leaves most of these out."""

    timeout_seconds: PositiveFloat = 1


class Route(Section):
    """Written as `provider` or `provider/model`. With no model, it is the one in the provider's own section."""

    provider: WriterName
    model: str | None = None

    @model_validator(mode="before")
    @classmethod
    def _from_text(cls, value: Any) -> Any:
        if isinstance(value, dict):
            return value
        provider, _, model = (part.strip() for part in str(value).partition("/"))
        provider = "extractive" if provider.lower() in ("none", "false") else provider.lower()  # YAML's `off` and `no`
        if provider not in ("extractive", *PROVIDER_NAMES):
            raise ValueError(f"write none, or one of {', '.join(PROVIDER_NAMES)}, with /MODEL after it if you like")
        return {"provider": provider, "model": model or None}


class TaskRoutes(Section):
    write: Route | None
    check: Route | None
    answer: Route | None
    compose: Route | None
    explain: Route | None
    audit: Route | None
    judge: Route | None
    discover: Route | None
    grade: Route | None
    table: Route | None
    on_refusal: Route | None


class CouncilSettings(Section):
    writers: Annotated[tuple[Route, ...], BeforeValidator(_as_list)]
    chair: Route | None

    @field_validator("writers")
    @classmethod
    def _are_several(cls, writers: tuple[Route, ...]) -> tuple[Route, ...]:
        if writers and (len(set(writers)) < max(len(writers), 2) or any(w.provider == "extractive" for w in writers)):
            raise ValueError("name two or more different models, or none")
        return writers


class SearchSettings(Section):
    embedding_model: str | None
    embedding_file: str
    reranker_model: str | None
    reranker_file: str


Share = Annotated[float, Field(ge=0, le=1)]


class EvalSettings(Section):
    pages: PositiveInt
    repeats: PositiveInt
    input_tokens: PositiveInt
    least_recall: Share
    least_qualifiers: Share
    least_null_results: Share
    most_invention: Share


class TableSettings(Section):
    input_tokens: PositiveInt


class ChallengeSettings(Section):
    input_tokens: PositiveInt


class ScoreWeights(Section):
    paraphrase: Share
    accepted: Share
    interpretation: Share
    hypothesis: Share
    study: dict[Study, Share]
    venue: dict[Literal["published", "preprint", "other"], Share]
    missing_fields: Share
    section: dict[
        Literal["statistics", "results", "discussion", "abstract", "backed_conclusion", "conclusion", "other"], Share
    ]
    tiny_effect_cap: Share
    agreeing_source: Share
    agreeing_most: Share
    open_conflict: Share
    null_against: Share
    qualifier: Share
    null_result_cap: Share
    cited_work: Share


class ClaimSettings(Section):
    synthesis: Annotated[Literal["auto", "manual"], AnyCase]
    review_below: Share
    merge_above: Share
    review_from: Share
    judged_per_run: NonNegativeInt
    weights: ScoreWeights


class OnRequest(Section):
    maps: Words
    gaps: bool


class ServeSettings(Section):
    origins: Words


class Settings(Section):
    topic: str
    vault: str
    links: Annotated[Literal["obsidian", "markdown"], AnyCase]
    time_zone: ZoneInfo | None
    writer: Annotated[WriterName, AnyCase, AfterValidator(_known_writer)]
    figures: bool
    pdfs_in_vault: Annotated[Literal["chosen", "all", "none"], AnyCase]
    ocr_languages: Annotated[Words, AfterValidator(_tesseract_codes)]
    tasks: TaskRoutes
    council: CouncilSettings
    eval: EvalSettings
    table: TableSettings
    challenge: ChallengeSettings
    feed: FeedSettings
    daily: DailySettings
    search: SearchSettings
    claims: ClaimSettings
    on_request: OnRequest
    serve: ServeSettings
    network: NetworkSettings
    limits: Limits
    budget: BudgetSettings
    upkeep: UpkeepSettings
    claude: ClaudeSettings
    ollama: ServerSettings
    openai: OpenAISettings
    command: CommandSettings
    agent: AgentSettings
    prices: dict[str, Price]
    further: dict[str, ModelSettings] = Field(default_factory=dict)  # the sections of any other providers

    @model_validator(mode="before")
    @classmethod
    def _gather_further_providers(cls, values: dict[str, Any]) -> dict[str, Any]:
        further = {name: values.get(name) or {} for name in PROVIDER_NAMES if name not in cls.model_fields}
        return {"further": further} | {key: value for key, value in values.items() if key not in further}


class Watchlist(Section):
    authors: Words = ()
    labs: Words = ()
    keywords: Words = ()
    interests: Paragraph = ""
    exclude: Words = ()
