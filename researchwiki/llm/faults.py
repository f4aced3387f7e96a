"""Why a request brought no reply, in the same terms for every provider, and what to tell the user."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Literal, TypeVar

from researchwiki.errors import ModelError, ModelRefused, ModelUnusable
from researchwiki.llm.task import Reply
from researchwiki.net.retry_after import retry_after

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

Cause = Literal[
    "unreachable",
    "dropped",
    "timeout",
    "garbage",
    "rate_limited",
    "server_error",
    "bad_key",
    "billing",
    "unknown_model",
    "rejected",
    "no_schema",
    "not_runnable",
    "failed",
]

WORTH_RETRYING = ("unreachable", "dropped", "garbage", "rate_limited", "server_error")
ENDS_THE_RUN = ("unreachable", "bad_key", "billing", "unknown_model", "not_runnable")
_REPLY_LOST = ("dropped", "timeout", "garbage", "failed")
_LOST_BY_A_GATEWAY = (502, 504, 520, 524)  # the model behind it may have answered

_CAUSES: dict[int, Cause] = {
    401: "bad_key",
    402: "billing",
    403: "bad_key",
    404: "unknown_model",
    408: "server_error",
    409: "server_error",
    410: "unknown_model",
    429: "rate_limited",
}

_LATER = "Nothing was lost: run again later."
_WORDS: dict[Cause, tuple[str, str]] = {
    "unreachable": ("{server} cannot be reached", "Check that it is running, the network, and {address}."),
    "dropped": ("{server} broke off the connection", _LATER),
    "timeout": ("{server} timed out", "Run again later, or raise `{name}.timeout_seconds` in config/settings.yaml."),
    "garbage": ("{server} sent something that is not a model's reply", "Run again later, and check {address}."),
    "rate_limited": (
        "{server} is limiting the rate of calls",
        "Run again later, or lower `{name}.parallel_calls` in config/settings.yaml.",
    ),
    "server_error": ("{server} is failing or overloaded", _LATER),
    "bad_key": ("{server} did not accept the API key", "Check {key}."),
    "billing": (
        "{server} reports that the account is out of credit or at its spending limit",
        "Add credit or raise the limit with the provider, or use --writer extractive.",
    ),
    "unknown_model": (
        "{server} does not have the model {model}, which may be retired or misspelt",
        "Set `{name}.model` in config/settings.yaml to a model that it has{install}.",
    ),
    "rejected": (
        "{server} rejected the request",
        "Check the `{name}` section of config/settings.yaml. If the text was too long, lower `input_tokens`.",
    ),
    "no_schema": ("{server} cannot hold a reply to this schema", "Check the `{name}` section of config/settings.yaml."),
    "not_runnable": ("{server} could not be started", "Check {address}."),
    "failed": ("{server} failed", "Try {address} by hand, with the JSON of a task on stdin."),
}

# No service gives this a code of its own, so its message is all that tells it from another 400.
_ABOUT_THE_SCHEMA = re.compile(
    r"schema|grammar|union types|structured.output|(?:response|output|output.config|invalid).format",
    re.IGNORECASE,
)
_ABOUT_IMAGES = re.compile(r"image|vision|multi.?modal|mmproj", re.IGNORECASE)
_LONGEST_DETAIL = 300
_SHORTEST_SECRET = 8  # a shorter key is a placeholder, such as `ollama`, and may be an ordinary word


@dataclass(frozen=True)
class Contact:
    """How messages speak of a provider."""

    name: str  # of its section in the settings
    title: str = ""  # of one that is no server
    host: str = ""
    address: str = ""  # where the user sets that
    key: str = ""
    install: str = ""  # the command that gets a model


class BadReply(ModelError):
    """A reply came and was paid for, but it is cut off or not in the form that was asked for."""


class Malformed(BadReply):
    """Whole, but not in the form that was asked for, so asking once more may help."""

    @classmethod
    def of(cls, model: str, flaw: str) -> "Malformed":
        return cls(
            f"The reply of {model} is not the JSON that was asked for ({flaw}).",
            "The next try asks again. For a source, that is a later daily run or `researchwiki rewrite ID`.",
        )


class ImagesRefused(ModelError):
    """The same task may be answered without its images."""


class Waiting(ModelError):
    """No failure: the reply comes later, from a batch or an agent, and is then found among the stored ones."""


def each_answered(ask: Callable[[Item], Outcome], items: Iterable[Item]) -> list[Outcome]:
    """Goes on past a task that waits, so that an agent gets them all at once."""
    outcomes, waiting = [], None
    for item in items:
        try:
            outcomes.append(ask(item))
        except Waiting as error:
            waiting = error
    if waiting:
        raise waiting
    return outcomes


def is_about_the_schema(message: str) -> bool:
    return bool(_ABOUT_THE_SCHEMA.search(message))


class BatchCancelled(ModelError):
    """Someone stopped the batch, so its requests are not sent again unasked."""


@dataclass
class Fault(Exception):
    cause: Cause
    detail: str = ""
    retry_after: float | None = None
    status: int | None = None
    remedy: str = ""  # in place of the cause's own

    @property
    def may_be_billed(self) -> bool:
        return self.cause in _REPLY_LOST or self.status in _LOST_BY_A_GATEWAY

    @property
    def is_about_images(self) -> bool:
        """Servers refuse them with a 400, a 404 or a 500, so only the words tell."""
        causes = ("rejected", "no_schema", "unknown_model", "server_error", "failed")
        return self.cause in causes and bool(_ABOUT_IMAGES.search(self.detail))

    @classmethod
    def of_status(cls, status: int, message: str, pause: str | None) -> "Fault":
        cause = _CAUSES.get(status, "server_error" if status >= 500 else "rejected")
        if status in (400, 422, 500, 501) and is_about_the_schema(message):
            cause = "no_schema"
        return cls(cause, f"HTTP {status}: {message}" if message else f"HTTP {status}", retry_after(pause), status)

    def explain(self, contact: Contact, model: str, *, final: bool) -> ModelError:
        """`final` says that the run gives up on this model."""
        message, hint = _WORDS[self.cause]
        values = {
            "server": contact.title or f"The {contact.name} server at {contact.host}",
            "name": contact.name,
            "model": model,
            "address": contact.address,
            "key": contact.key,
            "install": f", or run `{contact.install} {model}`" if contact.install else "",
        }
        details = [" ".join(self.detail.split())[:_LONGEST_DETAIL].rstrip(".")] if self.detail else []
        if self.retry_after:
            details.append(f"it asks for a pause of {self.retry_after:.0f} s")
        message = message.format(**values) + (f" ({'; '.join(details)})." if details else ".")
        return (ModelUnusable if final else ModelError)(message, self.remedy or hint.format(**values))


def objection(reply: Reply, name: str, model: str) -> ModelError | None:
    """Why a reply that arrived cannot be used."""
    if reply.ending == "refused":
        category = f" (category: {reply.detail})" if reply.detail else ""
        return ModelRefused(
            f"{model} refused this text{category}. Harmless research can set that off.",
            "Another model may take it: name one as `tasks.on_refusal` in config/settings.yaml.",
        )
    if reply.ending == "cut_off":
        spent = ", all spent on reasoning" if reply.tokens_out and not reply.text.strip() else ""
        return BadReply(
            f"The reply of {model} was cut off after {reply.tokens_out} tokens{spent}.",
            f"Raise `{name}.output_tokens` in config/settings.yaml, and run again.",
        )
    if reply.ending == "invalid":
        return Malformed.of(model, "it broke the schema")
    return None


def without_key(text: str, key: str) -> str:
    return text.replace(key, "[key]") if len(key) >= _SHORTEST_SECRET else text
