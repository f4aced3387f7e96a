"""One JSON request to a model server that has no SDK here."""

from typing import TypeVar

import requests
from pydantic import BaseModel, ValidationError
from urllib3.exceptions import HTTPError, MaxRetryError, ReadTimeoutError

from researchwiki.domain.base import Value
from researchwiki.errors import SourceUnavailable, UnreadableFile
from researchwiki.llm.faults import Fault
from researchwiki.llm.task import Json
from researchwiki.net.deadline import Overdue
from researchwiki.net.session import GuardedSession
from researchwiki.settings.schema import Settings

Answer = TypeVar("Answer", bound=BaseModel)


class _Error(Value):
    message: str = ""
    code: str | int | None = None


class _ErrorBody(Value):
    error: _Error | str


def post(url: str, body: Json, kind: type[Answer], settings: Settings, *, key: str, seconds: float) -> Answer:
    """`url` lies under one that the user set, and `seconds` is how long the answer may take."""
    try:
        with GuardedSession("the model's server", settings, own_url=url) as session:
            session.own_headers = {"Authorization": f"Bearer {key}"} if key else {}
            response = session.post_once(url, body, answer_seconds=seconds)
    except (Overdue, requests.RequestException, HTTPError) as error:
        raise _connection_fault(error) from None
    except SourceUnavailable as error:  # the guard did not let it out
        raise Fault("unreachable", error.message) from None
    except UnreadableFile as error:
        raise Fault("garbage", error.message) from None
    if response.status_code != 200:
        raise _status_fault(response)
    try:
        return kind.model_validate_json(response.content)
    except ValidationError:
        raise Fault("garbage") from None


def _connection_fault(error: Exception) -> Fault:
    # `requests` raises ConnectionError for all three; the error that it wraps tells them apart.
    wrapped = error.args[0] if error.args else None
    if isinstance(wrapped, MaxRetryError):
        return Fault("unreachable")
    is_slow = isinstance(wrapped, ReadTimeoutError) or isinstance(error, ReadTimeoutError | Overdue)
    return Fault("timeout" if is_slow else "dropped")


def _status_fault(response: requests.Response) -> Fault:
    try:
        said = _ErrorBody.model_validate_json(response.content).error
    except ValidationError:
        said = ""
    error = _Error(message=said) if isinstance(said, str) else said
    fault = Fault.of_status(response.status_code, error.message, response.headers.get("retry-after"))
    if error.code == "insufficient_quota":
        fault.cause = "billing"
    return fault
