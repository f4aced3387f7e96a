"""A model for one run. Every call passes the same gates: privacy, stored replies, caps, retries and the audit log."""

import json
import threading
import time
from pathlib import Path
from typing import Literal, NamedTuple

import tenacity

from researchwiki.errors import ConfigError, ModelError, ModelRefused, ModelUnusable
from researchwiki.llm.budget import Budget
from researchwiki.llm.call import Json, Provider, Question, Reply
from researchwiki.llm.environment import host_of, require_online
from researchwiki.llm.faults import ENDS_THE_RUN, WORTH_RETRYING, Fault, objection, without_key
from researchwiki.llm.ollama import Ollama
from researchwiki.llm.openai import OpenAICompatible
from researchwiki.llm.privacy import private_sources
from researchwiki.llm.replies import ReplyStore
from researchwiki.llm.tokens import estimate_tokens
from researchwiki.settings.schema import ModelSettings, Price, Settings
from researchwiki.store.audit import AuditLog, AuditRow
from researchwiki.store.batches import BatchStore
from researchwiki.store.layout import Layout

ModelName = Literal["claude", "ollama", "openai"]

TOKEN_MARGIN = 1.5  # what is reserved for input, as a multiple of our estimate
FAILURES_IN_AN_OUTAGE = 3  # calls in a row that fail after all their retries
BATCH_SHARE = 0.5  # of the price


class Estimate(NamedTuple):
    cost_usd: float
    seconds: float


class Deferred(NamedTuple):
    """A request for a batch, whose worst cost already counts against the caps."""

    body: Json
    worst_usd: float


def open_model(name: ModelName, settings: Settings, *, replies: Path, audit: AuditLog) -> "Model":
    """Checks the key and the price. Opens no connection and writes nothing. `replies` is the workspace's folder."""
    connect_seconds = settings.network.timeout_seconds
    provider: Provider
    if name == "claude":
        from researchwiki.llm.claude import Claude

        provider = Claude(settings.claude, connect_seconds)
    elif name == "ollama":
        provider = Ollama(settings.ollama, connect_seconds)
    else:
        provider = OpenAICompatible(settings.openai, connect_seconds)
    layout = Layout.of(replies.parent.parent, settings.vault)
    batches = BatchStore(layout.records)
    budget = Budget(settings.budget, lambda: audit.spent_this_month() + batches.reserved_usd())
    withheld = private_sources(layout) if provider.remote else frozenset()
    return Model(name, provider, settings, ReplyStore(replies), audit, budget, withheld)


class Model:
    """Safe to share between threads."""

    def __init__(
        self,
        name: ModelName,
        provider: Provider,
        settings: Settings,
        replies: ReplyStore,
        audit: AuditLog,
        budget: Budget,
        withheld: frozenset[str],
    ) -> None:
        self.name = name
        self.settings: ModelSettings = getattr(settings, name)
        self.remote = provider.remote
        self.parallel_calls = self.settings.parallel_calls
        self.calls = 0  # requests of this run, retries included
        self._provider = provider
        self._price = _price_of(self.settings.model, settings, remote=provider.remote)
        self.batch_price = Price(input=self._price.input * BATCH_SHARE, output=self._price.output * BATCH_SHARE)
        self._network = settings.network
        self._replies = replies
        self._audit = audit
        self._budget = budget
        self._withheld = withheld
        self._slots = threading.Semaphore(self.parallel_calls)
        self._lock = threading.Lock()
        self._failures_in_a_row = 0
        self._unusable: ModelError | None = None

    @property
    def spent_usd(self) -> float:
        return self._budget.spent_usd

    def may_see(self, source_id: str, *, private: bool = False) -> bool:
        """`private` is for a source that the workspace did not hold when this model was opened."""
        return not (self.remote and private) and source_id not in self._withheld

    def ask(self, question: Question) -> str:
        """The text of the reply."""
        body = self._body(question)
        reply = self._replies.find(question.source, body)
        if reply is None:
            with self._slots:
                reply = self._call(question, body)
        if error := objection(reply, self.name, self.settings.model):
            raise error
        return reply.text

    def defer(self, question: Question) -> Deferred | None:
        """None if `ask` has the reply already."""
        body = self._body(question)
        if self._replies.find(question.source, body):
            return None
        require_online(self._provider)
        worst = BATCH_SHARE * self._worst_cost(question)
        with self._budget.reserve(worst):
            self._budget.doubt(worst)
        return Deferred(body, worst)

    def estimate(self, tokens_in: int, tokens_out: int) -> Estimate:
        reading, writing = self._provider.tokens_per_second
        return Estimate(self._cost(tokens_in, tokens_out), tokens_in / reading + tokens_out / writing)

    def _body(self, question: Question) -> Json:
        """Every request is made here, for a call or for a batch."""
        for source_id in (question.source, *question.shows):
            if not self.may_see(source_id, private=question.private):
                raise ModelRefused(
                    f"{source_id} is private, so it was not sent to {host_of(self._provider.url)}.",
                    "Use a model on this computer, such as --writer ollama, or --writer extractive.",
                )
        return self._provider.body(question)

    def _worst_cost(self, question: Question) -> float:
        return self._cost(TOKEN_MARGIN * count_tokens(question), self.settings.output_tokens)

    def _cost(self, tokens_in: float, tokens_out: float) -> float:
        return (tokens_in * self._price.input + tokens_out * self._price.output) / 1_000_000

    def _call(self, question: Question, body: Json) -> Reply:
        require_online(self._provider)
        retrying = tenacity.Retrying(
            retry=tenacity.retry_if_exception(self._worth_retrying),
            stop=tenacity.stop_after_attempt(1 + self._network.retries),
            wait=self._pause,
            reraise=True,
        )
        try:
            return retrying(self._request, question, body)
        except Fault as fault:
            raise self._give_up(fault) from None

    def _request(self, question: Question, body: Json) -> Reply:
        self._check_usable()
        worst = self._worst_cost(question)
        with self._budget.reserve(worst):
            self._check_usable()  # the wait for the budget may have been long
            with self._lock:
                self.calls += 1
            started = time.monotonic()
            try:
                reply = self._provider.send(body)
            except Fault as fault:
                fault.detail = without_key(fault.detail, self._provider.key)
                if fault.cause == "timeout":
                    self._budget.doubt(worst)
                self._log(question, started, status=fault.cause, error=self._explain(fault, final=False).message)
                raise
            reply = reply.replace(text=without_key(reply.text, self._provider.key))
            self._settle(question, body, reply, started)
        return reply

    def _settle(self, question: Question, body: Json, reply: Reply, started: float) -> None:
        cost = self._cost(reply.tokens_in, reply.tokens_out)
        self._budget.charge(cost)
        with self._lock:
            self._failures_in_a_row = 0
        error = objection(reply, self.name, self.settings.model)
        try:  # the cost first: a stored reply is never asked for again, so a kill in between would hide its cost
            self._log(
                question,
                started,
                tokens_in=reply.tokens_in,
                tokens_out=reply.tokens_out,
                cost_usd=round(cost, 8),
                status=reply.ending if error else "ok",
                error=error.message if error else None,
            )
        finally:
            self._replies.keep(question.source, body, reply)

    def _log(self, question: Question, started: float, **outcome: object) -> None:
        row = AuditRow(
            step=question.purpose,
            source=question.source,
            model=self.settings.model,
            prompt_sha256=question.prompt_sha256,
            latency_ms=round(1000 * (time.monotonic() - started)),
        )
        self._audit.add(row.replace(**outcome))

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
            if fault.cause != "rejected":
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
        return fault.explain(self.name, self.settings.model, host_of(self._provider.url), final=final)


def count_tokens(question: Question) -> int:
    """An estimate of the input that a question is billed for."""
    return estimate_tokens(question.system + question.user + json.dumps(question.schema, separators=(",", ":")))


def _price_of(model: str, settings: Settings, *, remote: bool) -> Price:
    if model in settings.prices:
        return settings.prices[model]
    if remote:
        raise ConfigError(
            f"There is no price for the model {model}, so the spending caps could not hold.",
            f'Add `"{model}": {{input: 2, output: 10}}` under `prices` in config/settings.yaml, with its own prices '
            "in USD for a million tokens, or 0 if it is free.",
        )
    return Price(input=0, output=0)
