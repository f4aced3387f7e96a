"""Sends and collects batches, so that a crash at any moment neither loses one nor pays for it twice.

A batch is noted before it is sent, and the server's id is added after. One that lacks the id is looked for among the
account's recent batches, by the random name that its requests carry.
"""

import secrets
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta

from researchwiki.errors import ModelError
from researchwiki.llm.faults import BatchCancelled, Fault, objection, without_key
from researchwiki.llm.keys_and_addresses import host_of, require_online
from researchwiki.llm.providers.claude import Claude
from researchwiki.llm.providers.claude_batches import ClaudeBatches, RemoteBatch, Unanswered
from researchwiki.llm.reply_store import ReplyStore
from researchwiki.llm.task import Json, Reply
from researchwiki.settings.schema import Price, Settings
from researchwiki.store.batch_orders import Batch, BatchStore, Order
from researchwiki.store.call_log import CallLog, CallRow

TIME_TO_APPEAR = timedelta(minutes=2)  # a batch that the server has not listed by then never reached it
RESULTS_KEPT = timedelta(days=29)
_CLOCK_ERROR = timedelta(days=1)
_MAY_HAVE_ARRIVED = ("dropped", "timeout", "garbage", "server_error")
_AGAIN = "A later daily run sends it again."

Outcome = str | ModelError  # a reply's text, or why there is none


class Batches:
    def __init__(self, settings: Settings, store: BatchStore, replies: ReplyStore, call_log: CallLog) -> None:
        self.replies_collected = 0
        self.collected_usd = 0.0
        self._claude = Claude(settings)
        self._api = ClaudeBatches(self._claude)
        self._store = store
        self._replies = replies
        self._call_log = call_log

    def send(self, requests: Sequence[tuple[Order, Json]], price: Price) -> Batch:
        require_online(self._claude)
        orders, bodies = zip(*requests, strict=True)
        batch = Batch(name=f"rw-{secrets.token_hex(8)}", sent=datetime.now(UTC), price=price, orders=orders)
        self._store.save(batch)
        try:
            remote = self._api.create(dict(zip(batch.by_custom_id(), bodies, strict=True)))
        except Fault as fault:
            if fault.cause not in _MAY_HAVE_ARRIVED:
                self._store.delete(batch)
            error = self._explain(fault, batch)
            self._call_log.add(CallRow(step="batch", status=fault.cause, error=error.message))
            raise error from None
        batch = batch.replace(id=remote.id)
        self._store.save(batch)
        return batch

    def collect(self, batch: Batch) -> list[tuple[Order, Outcome]] | None:
        """None while it runs, and empty if it never reached the server. Collecting it again charges nothing more."""
        require_online(self._claude)
        try:
            results = self._results(batch) if batch.id else self._search(batch)
            if results and not batch.by_custom_id().keys() <= results.keys():
                raise Fault("dropped", "a part of the batch's results is missing")
        except Fault as fault:
            if fault.cause != "unknown_model" or not batch.id:
                raise self._explain(fault, batch) from None
            results = self._not_found(batch)
        if not results:
            return None if results is None else []
        logged = self._call_log.batch_requests(batch.name)
        return [
            (order, self._settle(batch, custom_id, order, results[custom_id], is_logged=custom_id in logged))
            for custom_id, order in batch.by_custom_id().items()
        ]

    def _results(self, batch: Batch) -> dict[str, Reply | Unanswered] | None:
        remote = self._api.find(batch.id or "")
        return self._download(remote) if remote.has_ended else None

    def _search(self, batch: Batch) -> dict[str, Reply | Unanswered] | None:
        known = {other.id for other in self._store.all()}
        may_still_come = datetime.now(UTC) - batch.sent < TIME_TO_APPEAR
        for remote in self._api.created_since(batch.sent - _CLOCK_ERROR):
            is_alike = sum(remote.request_counts.values()) == len(batch.orders)
            if remote.id in known or not is_alike or remote.created_at > batch.sent + _CLOCK_ERROR:
                continue
            if not remote.has_ended:
                may_still_come = True
            elif (results := self._download(remote)).keys() & batch.by_custom_id().keys():
                self._store.save(batch.replace(id=remote.id))
                return results
        return None if may_still_come else {}

    def _download(self, remote: RemoteBatch) -> dict[str, Reply | Unanswered]:
        if results := self._api.results(remote):
            return results
        raise Fault("dropped", "the batch's results are empty")

    def _not_found(self, batch: Batch) -> dict[str, Reply | Unanswered]:
        if datetime.now(UTC) - batch.sent < RESULTS_KEPT:
            raise ModelError(
                f"{host_of(self._claude.url)} does not know this batch, which may belong to another API key.",
                f"Run with the key that sent it, or give it up by deleting records/batches/{batch.name}.json.",
            )
        return dict.fromkeys(batch.by_custom_id(), Unanswered(status="lost"))

    def _settle(
        self, batch: Batch, custom_id: str, order: Order, result: Reply | Unanswered, *, is_logged: bool
    ) -> Outcome:
        model = order.authorship.model or ""
        row = CallRow(
            step="write",
            source=order.source,
            model=model,
            prompt_sha256=order.authorship.prompt_sha256,
            batch=custom_id,
        )
        outcome: Outcome
        if isinstance(result, Reply):
            reply = result.replace(text=without_key(result.text, self._claude.key))
            self._replies.keep_as(order.source, order.request, reply)
            outcome = objection(reply, "claude", model) or reply.text
            cost = (reply.tokens_in * batch.price.input + reply.tokens_out * batch.price.output) / 1_000_000
            row = row.replace(tokens_in=reply.tokens_in, tokens_out=reply.tokens_out, cost_usd=round(cost, 8))
            status: str = reply.ending
        else:
            outcome, status = (
                _why_unanswered(result.status, without_key(result.detail, self._claude.key)),
                result.status,
            )
            if status == "lost":  # it ran, and only its replies are gone
                row = row.replace(cost_usd=round(order.worst_usd, 8))
        if not is_logged:
            self._call_log.add(row if isinstance(outcome, str) else row.replace(status=status, error=outcome.message))
            self.replies_collected += isinstance(result, Reply)
            self.collected_usd += row.cost_usd
        return outcome

    def _explain(self, fault: Fault, batch: Batch) -> ModelError:
        if fault.cause == "unknown_model":  # a batch's models are checked later, so a 404 is about the address
            return ModelError(
                f"{host_of(self._claude.url)} does not offer the Message Batches API.",
                "Check ANTHROPIC_BASE_URL, or run `researchwiki rewrite` without --batch.",
            )
        fault.detail = without_key(fault.detail, self._claude.key)
        return fault.explain(self._claude.contact, batch.orders[0].authorship.model or "", final=False)


def _why_unanswered(status: str, detail: str) -> ModelError:
    if status == "canceled":
        return BatchCancelled("Its batch was cancelled.", "To send it again, run `researchwiki rewrite --batch`.")
    if status == "expired":
        return ModelError("Its batch ran out of time before this request, which was not billed.", _AGAIN)
    if status == "lost":
        return ModelError(f"Its batch was not collected within {RESULTS_KEPT.days} days, and is gone.", _AGAIN)
    return ModelError(f"Its request in the batch failed ({' '.join(detail.split())[:300].rstrip('.')}).", _AGAIN)
