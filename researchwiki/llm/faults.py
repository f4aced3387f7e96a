"""Why a request brought no reply, in the same terms for every provider, and what to tell the user."""

from dataclasses import dataclass
from typing import Literal

from urllib3 import Retry
from urllib3.exceptions import InvalidHeader

from researchwiki.errors import ModelError, ModelRefused, ModelUnusable
from researchwiki.llm.call import Reply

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
]

WORTH_RETRYING = ("unreachable", "dropped", "garbage", "rate_limited", "server_error")
ENDS_THE_RUN = ("unreachable", "bad_key", "billing", "unknown_model")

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
}

_ADDRESSES = {
    "claude": "ANTHROPIC_BASE_URL if it is set",
    "ollama": "OLLAMA_HOST or `ollama.url` in config/settings.yaml",
    "openai": "OPENAI_BASE_URL or `openai.url` in config/settings.yaml",
}
_KEYS = {"claude": "ANTHROPIC_API_KEY", "ollama": "that the server needs no key", "openai": "OPENAI_API_KEY"}
_LONGEST_DETAIL = 300
_SHORTEST_SECRET = 8  # a shorter key is a placeholder, such as `ollama`, and may be an ordinary word

ASK_AGAIN = "The reply is stored and not paid for twice. To ask again, run `researchwiki rewrite ID`."


class BadReply(ModelError):
    """A reply came and was paid for, but it is cut off or not in the form that was asked for."""


class BatchCancelled(ModelError):
    """Someone stopped the batch, so its requests are not sent again unasked."""


@dataclass
class Fault(Exception):
    cause: Cause
    detail: str = ""
    retry_after: float | None = None

    @classmethod
    def of_status(cls, status: int, message: str, retry_after: str | None) -> "Fault":
        cause = _CAUSES.get(status, "server_error" if status >= 500 else "rejected")
        return cls(cause, f"HTTP {status}: {message}" if message else f"HTTP {status}", _seconds(retry_after))

    def explain(self, name: str, model: str, host: str, *, final: bool) -> ModelError:
        """`final` says that the run gives up on this model."""
        message, hint = _WORDS[self.cause]
        values = {
            "server": f"The {name} server at {host}",
            "name": name,
            "model": model,
            "address": _ADDRESSES[name],
            "key": _KEYS[name],
            "install": f", or run `ollama pull {model}`" if name == "ollama" else "",
        }
        details = [" ".join(self.detail.split())[:_LONGEST_DETAIL].rstrip(".")] if self.detail else []
        if self.retry_after:
            details.append(f"it asks for a pause of {self.retry_after:.0f} s")
        message = message.format(**values) + (f" ({'; '.join(details)})." if details else ".")
        return (ModelUnusable if final else ModelError)(message, hint.format(**values))


def objection(reply: Reply, name: str, model: str) -> ModelError | None:
    """Why a reply that arrived cannot be used."""
    if reply.ending == "refused":
        category = f" (category: {reply.detail})" if reply.detail else ""
        return ModelRefused(
            f"{model} refused this text{category}. Harmless research can set that off.",
            "Another model or writer may take it: change `writer` or the model in config/settings.yaml.",
        )
    if reply.ending == "cut_off":
        return BadReply(
            f"The reply of {model} was cut off after {reply.tokens_out} tokens.",
            f"Raise `{name}.output_tokens` in config/settings.yaml, and run again.",
        )
    if reply.ending == "invalid":
        return BadReply(f"The reply of {model} broke the schema that it was given.", ASK_AGAIN)
    return None


def without_key(text: str, key: str) -> str:
    return text.replace(key, "[key]") if len(key) >= _SHORTEST_SECRET else text


def _seconds(retry_after: str | None) -> float | None:
    """The header holds whole seconds, a date or, against the standard, a decimal."""
    if not retry_after:
        return None
    if retry_after.replace(".", "", 1).isdecimal():
        return float(retry_after)
    try:
        return Retry().parse_retry_after(retry_after)
    except (InvalidHeader, ValueError):
        return None
