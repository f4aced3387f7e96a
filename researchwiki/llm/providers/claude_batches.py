"""Anthropic's Message Batches API. Every method raises a Fault if it gets no usable answer."""

from collections.abc import Iterator, Mapping
from datetime import datetime
from typing import Any
from urllib.parse import quote

import httpx2
from pydantic import AwareDatetime, Field

from researchwiki.domain.base import Value
from researchwiki.llm.providers.claude import Claude, Message
from researchwiki.llm.task import Json, Reply

_PAGE_SIZE = 100


class RemoteBatch(Value):
    id: str = Field(min_length=1)
    processing_status: str
    created_at: AwareDatetime
    request_counts: dict[str, int]
    results_url: str | None = None

    @property
    def has_ended(self) -> bool:
        return self.processing_status == "ended"


class Unanswered(Value):
    """A request of a batch that brought no reply, and is not billed."""

    status: str  # `errored`, `expired` or `canceled`
    detail: str = ""


class _Listing(Value):
    data: list[RemoteBatch]
    has_more: bool = False


class _Error(Value):
    message: str = ""
    error: "_Error | None" = None


class _Result(Value):
    type: str
    message: Message | None = None
    error: _Error | None = None


class _Line(Value):
    custom_id: str
    result: _Result


class ClaudeBatches:
    def __init__(self, claude: Claude) -> None:
        self._claude = claude
        self._api = claude.client.messages.batches.with_raw_response

    def create(self, bodies: Mapping[str, Json]) -> RemoteBatch:
        requests: Any = [{"custom_id": custom_id, "params": body} for custom_id, body in bodies.items()]
        with self._claude.one_request():
            return RemoteBatch.model_validate_json(self._api.create(requests=requests).http_response.content)

    def find(self, batch_id: str) -> RemoteBatch:
        with self._claude.one_request():
            return RemoteBatch.model_validate_json(self._api.retrieve(batch_id).http_response.content)

    def created_since(self, moment: datetime) -> Iterator[RemoteBatch]:
        after: dict[str, Any] = {}
        while True:
            with self._claude.one_request():
                page = _Listing.model_validate_json(self._api.list(limit=_PAGE_SIZE, **after).http_response.content)
            recent = [batch for batch in page.data if batch.created_at >= moment]
            yield from recent
            if not (recent and page.has_more) or len(recent) < len(page.data) or after == {"after_id": recent[-1].id}:
                return
            after = {"after_id": recent[-1].id}

    def results(self, batch: RemoteBatch) -> dict[str, Reply | Unanswered]:
        """By custom id."""
        # The SDK would send the key to any `results_url`, and so past a gateway.
        url = batch.results_url or ""
        if not url.startswith(f"{self._claude.url}/"):
            url = f"/v1/messages/batches/{quote(batch.id, safe='')}/results"
        with self._claude.one_request():
            content = self._claude.client.get(url, cast_to=httpx2.Response).content
            lines = [_Line.model_validate_json(line) for line in content.splitlines() if line.strip()]
        return {line.custom_id: _outcome(line.result) for line in lines}


def _outcome(result: _Result) -> Reply | Unanswered:
    if result.message:
        return result.message.reply()
    error = result.error and (result.error.error or result.error)
    return Unanswered(status=result.type, detail=error.message if error else "")
