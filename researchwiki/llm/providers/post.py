"""One JSON request to a model server that has no SDK here."""

from typing import TypeVar

import requests
from pydantic import BaseModel, ValidationError
from urllib3.exceptions import MaxRetryError, ReadTimeoutError

from researchwiki.domain.base import Value
from researchwiki.llm.faults import Fault
from researchwiki.llm.task import Json
from researchwiki.net.offline import is_loopback

Answer = TypeVar("Answer", bound=BaseModel)


class _Error(Value):
    message: str = ""
    code: str | int | None = None


class _ErrorBody(Value):
    error: _Error | str


def post(url: str, body: Json, kind: type[Answer], *, key: str, timeout: tuple[float, float]) -> Answer:
    """`timeout` is the seconds to connect, and to answer."""
    headers = {"Authorization": f"Bearer {key}"} if key else {}
    try:
        with requests.Session() as session:
            # Neither a proxy nor a redirect may carry off text that was meant for this computer.
            session.trust_env = not is_loopback(url)
            response = session.post(url, json=body, headers=headers, timeout=timeout, allow_redirects=False)
    except requests.RequestException as error:
        raise _connection_fault(error) from None
    if response.status_code != 200:
        raise _status_fault(response)
    try:
        return kind.model_validate_json(response.content)
    except ValidationError:
        raise Fault("garbage") from None


def _connection_fault(error: requests.RequestException) -> Fault:
    # `requests` raises ConnectionError for all three; the error that it wraps tells them apart.
    wrapped = error.args[0] if error.args else None
    if isinstance(wrapped, MaxRetryError):
        return Fault("unreachable")
    return Fault("timeout" if isinstance(wrapped, ReadTimeoutError) else "dropped")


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
