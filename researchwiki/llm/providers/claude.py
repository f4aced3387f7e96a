"""Anthropic's Messages API, through its SDK. Import this module only when Claude is used: the SDK is slow to load."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import anthropic
import httpx2
from pydantic import ValidationError

from researchwiki.domain.base import Value
from researchwiki.errors import ConfigError
from researchwiki.llm.faults import Contact, Fault
from researchwiki.llm.keys_and_addresses import checked_url, host_of, read_key, read_url
from researchwiki.llm.providers.base import AnswersNow
from researchwiki.llm.task import Ending, Json, Reply, Task
from researchwiki.net.deadline import Deadline, Overdue, watch
from researchwiki.settings.schema import ClaudeSettings, Settings

API_URL = "https://api.anthropic.com"

_ENDINGS: dict[str, Ending] = {
    "end_turn": "done",
    "refusal": "refused",
    "schema_enforcement_failed": "invalid",
}
# An empty account or a spending limit also comes as 400 or 429, and not always with an error code.
_BILLING_SIGNS = ("billing", "spend_limit", "organization_on_hold", "credit balance", "usage limit")


class _Block(Value):
    type: str
    text: str = ""


class _Usage(Value):
    input_tokens: int
    output_tokens: int
    cache_creation_input_tokens: int | None = None
    cache_read_input_tokens: int | None = None


class _StopDetails(Value):
    category: str | None = None


class Message(Value):
    """What we read of a reply. The SDK's own type is not validated, so it lets any HTTP 200 through."""

    content: list[_Block]
    stop_reason: str
    stop_details: _StopDetails | None = None
    usage: _Usage

    def reply(self) -> Reply:
        cached = (self.usage.cache_creation_input_tokens or 0) + (self.usage.cache_read_input_tokens or 0)
        return Reply(
            text="".join(block.text for block in self.content if block.type == "text"),
            ending=_ENDINGS.get(self.stop_reason, "cut_off"),
            detail=(self.stop_details and self.stop_details.category) or "",
            tokens_in=self.usage.input_tokens + cached,
            tokens_out=self.usage.output_tokens,
        )


class Claude(AnswersNow):
    remote = True

    own: ClaudeSettings

    def __init__(self, settings: Settings, model: str | None = None) -> None:
        self.own = settings.claude.with_model(model)
        self.key = read_key("ANTHROPIC_API_KEY")
        if not self.key:
            raise ConfigError(
                "The claude writer needs an API key, and ANTHROPIC_API_KEY is not set.",
                "Set it, or use --writer extractive, which needs no key.",
            )
        chosen_url = read_url("ANTHROPIC_BASE_URL", "")
        self.url = checked_url(chosen_url or API_URL, "ANTHROPIC_BASE_URL")
        self.contact = Contact(
            "claude", host=host_of(self.url), address="ANTHROPIC_BASE_URL if it is set", key="ANTHROPIC_API_KEY"
        )
        self.allowed_offline = bool(chosen_url)
        self.client = anthropic.Anthropic(
            api_key=self.key,
            base_url=self.url,
            max_retries=0,  # the SDK would sleep for any retry-after, however long
            timeout=anthropic.Timeout(self.own.timeout_seconds, connect=settings.network.timeout_seconds),
            http_client=anthropic.DefaultHttpxClient(
                follow_redirects=False,
                # The deadline learns of a connection as it is made, so none is kept for another request.
                limits=httpx2.Limits(max_connections=None, max_keepalive_connections=0),
                event_hooks={"request": [lambda request: request.extensions.update(trace=_watch_connection)]},
            ),
        )

    def body(self, task: Task, *, enforce_schema: bool = True) -> Json:
        output: Json = {}
        if enforce_schema:
            output["format"] = {"type": "json_schema", "schema": anthropic.transform_schema(task.schema)}
        if self.own.effort:
            output["effort"] = self.own.effort
        images = [{"type": "image", "source": {"type": "base64", **image.model_dump()}} for image in task.images]
        content = [*images, {"type": "text", "text": task.prompt}] if images else task.prompt
        return {
            "model": self.own.model,
            "max_tokens": self.own.output_tokens,
            "system": task.system,
            "messages": [{"role": "user", "content": content}],
        } | ({"output_config": output} if output else {})

    def send(self, body: Json) -> Reply:
        with self.one_request():
            response = self.client.messages.with_raw_response.create(**body)
            return Message.model_validate_json(response.http_response.content).reply()

    @contextmanager
    def one_request(self) -> Iterator[None]:
        """Holds a use of `client` to the deadline, and turns its failures into faults."""
        try:
            with Deadline(self.own.timeout_seconds):
                yield
        except Overdue:
            raise Fault("timeout") from None
        except anthropic.APIStatusError as error:
            raise _status_fault(error) from None
        except anthropic.APIConnectionError as error:
            raise _connection_fault(error) from None
        except ValidationError:
            raise Fault("garbage") from None


def _watch_connection(event: str, details: dict[str, Any]) -> None:
    if event.endswith(".connect_tcp.complete"):
        watch(details["return_value"].get_extra_info("socket"))


def _status_fault(error: anthropic.APIStatusError) -> Fault:
    fault = Fault.of_status(error.status_code, str(error.api_message or ""), error.response.headers.get("retry-after"))
    said = f"{error.type} {error.error_code} {error.api_message}".lower()
    if error.status_code < 500 and fault.retry_after is None and any(sign in said for sign in _BILLING_SIGNS):
        fault.cause = "billing"
    return fault


def _connection_fault(error: anthropic.APIConnectionError) -> Fault:
    if isinstance(error.__cause__, httpx2.ConnectError | httpx2.ConnectTimeout | httpx2.ProxyError):
        return Fault("unreachable")
    return Fault("timeout" if isinstance(error, anthropic.APITimeoutError) else "dropped")


PROVIDER = Claude
