"""The one path of every task: privacy gate, stored replies, budget, provider and call log."""

import base64
import threading
import time
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Generic, NamedTuple, TypeVar

import tenacity
from pydantic import ValidationError

from researchwiki.errors import ConfigError, ModelError, ModelRefused, ModelUnusable
from researchwiki.llm.budget import Budget
from researchwiki.llm.call_slots import CallSlots
from researchwiki.llm.faults import (
    ENDS_THE_RUN,
    WORTH_RETRYING,
    Fault,
    ImagesRefused,
    Malformed,
    Waiting,
    objection,
    without_key,
)
from researchwiki.llm.keys_and_addresses import require_online
from researchwiki.llm.mending import json_in
from researchwiki.llm.overlap import reply_to
from researchwiki.llm.providers.base import AnswersNow, Provider
from researchwiki.llm.reply_store import ReplyStore, request_name, task_id
from researchwiki.llm.task import Json, Reply, Task
from researchwiki.reports import WaitingTask
from researchwiki.settings.schema import Price, Settings
from researchwiki.settings.writer_names import WriterName
from researchwiki.store.call_log import CallLog, CallRow
from researchwiki.store.waiting import LeftTask, WaitingTasks

Content = TypeVar("Content")

TOKEN_MARGIN = 1.5  # what is reserved for input, as a multiple of our estimate
FAILURES_IN_AN_OUTAGE = 3  # calls in a row that fail after all their retries
BATCH_SHARE = 0.5  # of the price

_ONCE_MORE = "\n\nAn earlier reply to this could not be used, because it was not in the form that was asked for."


class Estimate(NamedTuple):
    cost_usd: float
    seconds: float


class Deferred(NamedTuple):
    """A request for a batch, whose worst cost already counts against the caps."""

    body: Json
    worst_usd: float


class Answer(NamedTuple, Generic[Content]):
    content: Content
    by: "Model"  # after a refusal, the second model


@dataclass(frozen=True)
class Gates:
    """What the models of one run share."""

    replies: ReplyStore
    budget: Budget
    call_log: CallLog
    waiting: WaitingTasks
    asked: WriterName | None
    max_cost: float | None
    figures: bool = False
    left: dict[str, WaitingTask] = field(default_factory=dict)


class Model:
    """Safe to share between threads."""

    def __init__(self, provider: Provider, settings: Settings, gates: Gates, withheld: frozenset[str]) -> None:
        self.name = provider.contact.name
        self.settings = own = provider.own
        self.remote = provider.remote
        self.small_context = provider.small_context
        self.answers_now = isinstance(provider, AnswersNow)
        self.on_refusal: Model | None = None
        self.takes_images = True  # until it says otherwise
        self.calls = 0  # requests of this run, retries included
        self._provider = provider
        self._price = _price_of(own.model, settings, required=provider.remote and provider.needs_price)
        self.batch_price = Price(input=self._price.input * BATCH_SHARE, output=self._price.output * BATCH_SHARE)
        self._network = settings.network
        self._gates = gates
        self._withheld = withheld
        self._slots = CallSlots(own.parallel_calls)
        self._lock = threading.Lock()
        self._failures_in_a_row = 0
        self._unusable: ModelError | None = None
        self._enforces_schemas = True

    def may_see(self, *source_ids: str, private: bool = False) -> bool:
        """`private` is for a source that the workspace did not hold when this model was opened."""
        return not (self.remote and private) and self._withheld.isdisjoint(source_ids)

    def answer(self, task: Task, read: Callable[[Json], Content]) -> Answer[Content]:
        """`read` gets the reply's JSON, and raises a ValueError if that is of no use."""
        try:
            return Answer(self._read(task, read), self)
        except ModelRefused:
            second = self.on_refusal
            if second is None or not second.may_see(task.source, *task.shows, private=task.private):
                raise
            return Answer(second._read(task, read), second)

    def ask(self, task: Task) -> str:
        """The text of the reply, as it came."""
        body = self._body(task)
        reply = self._gates.replies.find(task.source, body)
        if reply is None:
            if not isinstance(self._provider, AnswersNow):
                raise self._leave(task, body)
            reply = reply_to(f"{task.source} {request_name(body)}", partial(self._call, self._provider, task, body))
        if error := objection(reply, self.name, self.settings.model):
            raise error
        return reply.text

    def defer(self, task: Task) -> Deferred | None:
        """None if `ask` has the reply already."""
        body = self._body(task)
        if self._gates.replies.find(task.source, body):
            return None
        require_online(self._provider)
        worst = BATCH_SHARE * self._worst_cost(task)
        with self._gates.budget.reserve(worst):
            self._gates.budget.doubt(worst)
        return Deferred(body, worst)

    def estimate(self, tokens_in: int, tokens_out: int) -> Estimate:
        reading, writing = self._provider.tokens_per_second
        return Estimate(self._cost(tokens_in, tokens_out), tokens_in / reading + tokens_out / writing)

    def _read(self, task: Task, read: Callable[[Json], Content]) -> Content:
        attempts = (task, replace(task, prompt=task.prompt + _ONCE_MORE).with_schema_in_prompt())
        for attempt in attempts:
            try:
                return read(json_in(self.ask(attempt), task.schema))
            except (Malformed, ValueError) as error:
                flaw = _flaw(error)
        for attempt in attempts:  # or the next try would replay them
            self._gates.replies.set_aside(task.source, request_name(self._body(attempt)))
        raise Malformed.of(self.settings.model, flaw)

    def _body(self, task: Task) -> Json:
        """Every request is made here: for a call, a batch or an agent."""
        for source_id in (task.source, *task.shows):
            if not self.may_see(source_id, private=task.private):
                raise ModelRefused(
                    f"{source_id} is private, so it was not sent to {self.settings.model}.",
                    "Use a model on this computer, such as --writer ollama, or --writer extractive.",
                )
        return self._provider.body(task)

    def _leave(self, task: Task, body: Json) -> Waiting:
        left = LeftTask(
            id=task_id(task.kind, {"source": task.source, **body}),
            kind=task.kind,
            source=task.source,
            shows=task.shows,
            request=request_name(body),
            model=self.settings.model,
            asked=self._gates.asked,
            max_cost=self._gates.max_cost,
            figures=self._gates.figures,
            prompt_sha256=task.prompt_sha256,
            system=task.system,
            prompt=task.prompt,
            reply_schema=task.schema,
            image_count=len(task.images),
        )
        with self._lock:
            self._gates.waiting.leave(left, [base64.b64decode(image.data) for image in task.images])
            self._gates.left[left.id] = left.listed()
        return Waiting(f"The {task.kind} task waits for your agent.", "Answer it, and run this again.")

    def _worst_cost(self, task: Task) -> float:
        return self._cost(TOKEN_MARGIN * task.tokens, self._provider.most_output_tokens)

    def _cost(self, tokens_in: float, tokens_out: float) -> float:
        return (tokens_in * self._price.input + tokens_out * self._price.output) / 1_000_000

    def _call(self, provider: AnswersNow, task: Task, body: Json) -> Reply:
        require_online(provider)
        faults: list[BaseException | None] = []
        retrying = tenacity.Retrying(
            before_sleep=lambda state: faults.append(state.outcome.exception() if state.outcome else None),
            sleep=lambda seconds: self._sleep(seconds, faults.pop()),
            retry=tenacity.retry_if_exception(self._worth_retrying),
            stop=tenacity.stop_after_attempt(1 + self._network.retries),
            wait=self._pause,
            reraise=True,
        )
        try:
            if self._enforces_schemas:
                try:
                    return retrying(self._request, provider, task, body, body)
                except Fault as fault:
                    if fault.cause != "no_schema":
                        raise
                    self._enforces_schemas = False
            plain = provider.body(task.with_schema_in_prompt(), enforce_schema=False)
            return retrying(self._request, provider, task, body, plain)
        except Fault as fault:
            raise self._give_up(fault) from None

    def _request(self, provider: AnswersNow, task: Task, body: Json, sent: Json) -> Reply:
        """The reply is stored for `body`, even if what is `sent` has the schema in its prompt."""
        self._check_usable()
        worst = self._worst_cost(task)
        with self._slots.one(), self._gates.budget.reserve(worst):
            self._check_usable()  # the wait may have been long
            row = CallRow(
                step=task.kind, source=task.source, model=self.settings.model, prompt_sha256=task.prompt_sha256
            )
            row = self._gates.call_log.expect(row.replace(cost_usd=round(worst, 8)))
            with self._lock:
                self.calls += 1
            started = time.monotonic()
            try:
                reply = provider.send(sent)
            except Fault as fault:
                fault.detail = without_key(fault.detail, provider.key)
                cost = row.cost_usd if fault.may_be_billed else 0.0
                self._gates.budget.charge(cost)
                if cost:
                    doubt = f"it may have been billed, so it counts as {cost:.2f} USD"
                    fault.detail = f"{doubt}; {fault.detail}" if fault.detail else doubt
                error = self._explain(fault, final=False)
                self._log(row, started, cost_usd=cost, status=fault.cause, error=error.message)
                if task.images and (fault.is_about_images or fault.cause in ("rejected", "failed")):
                    self.takes_images = self.takes_images and not fault.is_about_images
                    raise ImagesRefused(error.message, error.hint) from None
                raise
            reply = reply.replace(text=without_key(reply.text, provider.key))
            self._settle(task, body, reply, row, started)
        return reply

    def _settle(self, task: Task, body: Json, reply: Reply, row: CallRow, started: float) -> None:
        cost = self._cost(reply.tokens_in, reply.tokens_out)
        self._gates.budget.charge(cost)
        with self._lock:
            self._failures_in_a_row = 0
        error = objection(reply, self.name, self.settings.model)
        try:  # the cost first: a stored reply is never asked for again, so a kill in between would hide its cost
            self._log(
                row,
                started,
                tokens_in=reply.tokens_in,
                tokens_out=reply.tokens_out,
                cost_usd=round(cost, 8),
                status=reply.ending if error else "ok",
                error=error.message if error else None,
            )
        finally:
            self._gates.replies.keep(task.source, body, reply)

    def _log(self, row: CallRow, started: float, **outcome: object) -> None:
        self._gates.call_log.add(row.replace(latency_ms=round(1000 * (time.monotonic() - started)), **outcome))

    def _sleep(self, seconds: float, fault: BaseException | None) -> None:
        """A rate limit is the account's, so its pause holds for all calls."""
        with self._slots.paused() if isinstance(fault, Fault) and fault.cause == "rate_limited" else nullcontext():
            tenacity.nap.sleep(seconds)

    def _worth_retrying(self, error: BaseException) -> bool:
        return isinstance(error, Fault) and error.cause in WORTH_RETRYING and not self._asks_too_long_a_pause(error)

    def _asks_too_long_a_pause(self, fault: Fault) -> bool:
        return (fault.retry_after or 0) > self._network.longest_wait_seconds

    def _pause(self, state: tenacity.RetryCallState) -> float:
        fault = state.outcome.exception() if state.outcome else None
        if isinstance(fault, Fault) and fault.retry_after is not None:
            return fault.retry_after
        return tenacity.wait_exponential_jitter(max=self._network.longest_wait_seconds)(state)

    def _give_up(self, fault: Fault) -> ModelError:
        with self._lock:
            # A rejection comes at once, costs nothing and may be about one text, so it is no sign of an outage.
            if fault.cause not in ("rejected", "no_schema"):
                self._failures_in_a_row += 1
            outage = self._failures_in_a_row >= FAILURES_IN_AN_OUTAGE
            final = outage or fault.cause in ENDS_THE_RUN or self._asks_too_long_a_pause(fault)
            error = self._explain(fault, final=final)
            if final:
                self._unusable = self._unusable or error
        return error

    def _check_usable(self) -> None:
        if self._unusable:
            raise ModelUnusable(self._unusable.message, self._unusable.hint)

    def _explain(self, fault: Fault, *, final: bool) -> ModelError:
        return fault.explain(self._provider.contact, self.settings.model, final=final)


def _flaw(error: Exception) -> str:
    if isinstance(error, ValidationError):
        first = error.errors()[0]
        return f"`{'.'.join(map(str, first['loc']))}`: {first['msg'].lower()}"
    return "it broke the schema" if isinstance(error, Malformed) else str(error)


def _price_of(model: str, settings: Settings, *, required: bool) -> Price:
    if model in settings.prices:
        return settings.prices[model]
    if required:
        raise ConfigError(
            f"There is no price for the model {model}, so the spending caps could not hold.",
            f'Add `"{model}": {{input: 2, output: 10}}` under `prices` in config/settings.yaml, with its own prices '
            "in USD for a million tokens, or 0 if it is free.",
        )
    return Price(input=0, output=0)
