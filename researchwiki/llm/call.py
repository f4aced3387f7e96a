"""What is asked of a model, what comes back, and what a provider must do in between."""

from dataclasses import dataclass
from typing import Any, Literal, Protocol

from researchwiki.domain.base import Value

Json = dict[str, Any]

# `invalid`: the server itself says that the reply broke the schema.
Ending = Literal["done", "refused", "cut_off", "invalid"]


@dataclass(frozen=True)
class Question:
    purpose: str  # the audit row's step, such as `write`
    source: str  # the id of what is asked about, which names the folder of the stored reply
    system: str
    user: str
    schema: Json
    prompt_sha256: str | None = None
    private: bool = False
    shows: tuple[str, ...] = ()  # the ids of any other sources whose text, or anything made from it, is in the question


class Reply(Value):
    text: str
    ending: Ending
    detail: str = ""  # the server's own word for an ending other than `done`
    tokens_in: int
    tokens_out: int


class Provider(Protocol):
    url: str
    key: str
    remote: bool
    allowed_offline: bool
    tokens_per_second: tuple[float, float]  # a guess for estimates: read, and written

    def body(self, question: Question) -> Json:
        """Everything that will be sent, apart from the key."""

    def send(self, body: Json) -> Reply:
        """Makes one request. Raises a `researchwiki.llm.faults.Fault` if no reply comes of it."""
