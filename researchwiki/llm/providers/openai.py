"""Any server that speaks OpenAI's chat completions API, such as llama.cpp, vLLM or LM Studio."""

from urllib.parse import urlsplit

from pydantic import Field

from researchwiki.domain.base import Value
from researchwiki.errors import ConfigError
from researchwiki.llm.faults import Contact, Fault
from researchwiki.llm.keys_and_addresses import checked_url, host_of, read_key, read_url
from researchwiki.llm.providers.base import AnswersNow
from researchwiki.llm.providers.post import post
from researchwiki.llm.task import Ending, Image, Json, Reply, Task
from researchwiki.llm.tokens import estimate_tokens
from researchwiki.net.offline import is_loopback
from researchwiki.settings.schema import OpenAISettings, Settings

_ENDINGS: dict[str | None, Ending] = {"length": "cut_off", "content_filter": "refused"}
# Hidden reasoning counts as output. With the default `output_tokens`, this stays within the 16,384 of older models.
REASONING_TOKENS = 13_000


class _Message(Value):
    content: str | None = None
    refusal: str | None = None


class _Choice(Value):
    message: _Message
    finish_reason: str | None = None


class _Usage(Value):
    prompt_tokens: int = 0
    completion_tokens: int = 0


class _Completion(Value):
    choices: list[_Choice] = Field(min_length=1)
    usage: _Usage | None = None


class OpenAICompatible(AnswersNow):
    small_context = True

    own: OpenAISettings

    def __init__(self, settings: Settings, model: str | None = None) -> None:
        self.own = settings.openai.with_model(model)
        self._settings = settings
        origin = "OPENAI_BASE_URL or `openai.url` in config/settings.yaml"
        url = checked_url(read_url("OPENAI_BASE_URL", self.own.url), origin).removesuffix("/chat/completions")
        self.url = url if urlsplit(url).path else f"{url}/v1"
        address = f"{origin} (llama.cpp is on port 9931, or 8080 in older builds)" if is_loopback(url) else origin
        self.contact = Contact("openai", host=host_of(self.url), address=address, key="OPENAI_API_KEY")
        self.key = read_key("OPENAI_API_KEY")
        self.remote = not is_loopback(self.url)
        self.tokens_per_second = (10_000.0, 80.0) if self.remote else (400.0, 25.0)
        self._is_openai = f".{urlsplit(self.url).hostname}".endswith(".api.openai.com")
        if self._is_openai and not self.key:
            raise ConfigError("api.openai.com needs an API key, and OPENAI_API_KEY is not set.", "Set it.")
        self._effort = self.own.effort or ("low" if self._is_openai else None)
        self._takes_effort = True

    @property
    def most_output_tokens(self) -> int:
        return self.own.output_tokens + (REASONING_TOKENS if self._effort else 0)

    def body(self, task: Task, *, enforce_schema: bool = True) -> Json:
        limit = self.most_output_tokens
        # OpenAI's reasoning models refuse both `max_tokens` and a temperature; other servers know only those.
        sampling = (
            {"max_completion_tokens": limit, "reasoning_effort": self._effort}
            if self._effort
            else {"max_tokens": limit, "temperature": 0.2}
        )
        form = {"type": "json_schema", "json_schema": {"name": task.kind, "schema": task.schema}}
        urls = (f"data:{image.media_type};base64,{image.data}" for image in task.images)
        images = [{"type": "image_url", "image_url": {"url": url}} for url in urls]
        content = [*images, {"type": "text", "text": task.prompt}] if images else task.prompt
        return {
            "model": self.own.model,
            "messages": [{"role": "system", "content": task.system}, {"role": "user", "content": content}],
            **({"response_format": form} if enforce_schema else {}),
            **sampling,
        }

    def send(self, body: Json) -> Reply:
        completion = self._complete(body)
        choice = completion.choices[0]
        text = choice.message.content or ""
        usage = completion.usage or _Usage()
        written = self.most_output_tokens if choice.finish_reason == "length" else estimate_tokens(text)
        return Reply(
            text=text,
            ending="refused" if choice.message.refusal else _ENDINGS.get(choice.finish_reason, "done"),
            # A server that counts nothing must not slip past the caps.
            tokens_in=usage.prompt_tokens or sum(_tokens(turn["content"]) for turn in body["messages"]),
            tokens_out=usage.completion_tokens or written,
        )

    def _complete(self, body: Json) -> _Completion:
        """Only its refusal of `reasoning_effort`, which is free, tells that a model does not reason."""
        if not self._takes_effort:
            body = {key: value for key, value in body.items() if key != "reasoning_effort"}
            body["max_completion_tokens"] = self.own.output_tokens
        url, seconds = f"{self.url}/chat/completions", self.own.timeout_seconds
        try:
            return post(url, body, _Completion, self._settings, key=self.key, seconds=seconds)
        except Fault as fault:
            if fault.status != 400:
                raise
            if "reasoning_effort" in body and "reasoning_effort" in fault.detail and not self.own.effort:
                self._takes_effort = False
                return self._complete(body)
            if "max_tokens" in body and "max_completion_tokens" in fault.detail:
                fault.remedy = "For a reasoning model, set `openai.effort` to low in config/settings.yaml."
            raise


def _tokens(content: str | list[Json]) -> int:
    if isinstance(content, str):
        return estimate_tokens(content)
    *images, prompt = content
    pictures = (Image(data=image["image_url"]["url"].partition(",")[2]) for image in images)
    return estimate_tokens(prompt["text"]) + sum(picture.tokens for picture in pictures)


PROVIDER = OpenAICompatible
