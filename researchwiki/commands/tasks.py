"""`tasks`: the requests that wait for an agent, and its answers."""

import json
from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path

from researchwiki.build.writing import writing
from researchwiki.errors import InvalidRequest, ModelError, PaperNotFound
from researchwiki.hashing import digest
from researchwiki.llm.mending import json_in
from researchwiki.llm.reply_store import ReplyStore
from researchwiki.llm.task import Json, Reply, Task
from researchwiki.llm.tokens import estimate_tokens
from researchwiki.reports import IngestReport, Problem, Progress, SourceSummary, WaitingTask
from researchwiki.store.call_log import CallLog, CallRow
from researchwiki.store.privacy import private_sources
from researchwiki.store.stores import Stores, reading
from researchwiki.store.waiting import LeftTask, WaitingTasks
from researchwiki.text.plain import shortened

LONGEST_REPLY = 1_000_000  # bytes

_ADDED_LATER: Json = {"more": [], "false_premise": False}  # an agent written for an earlier release leaves them out
_LOCK_SECONDS = 600  # several agents may answer at once
_FLAWS_NAMED = 5


@dataclass(frozen=True)
class AnswerReport:
    answered: str
    is_for_a_page: bool
    tasks: list[WaitingTask] = field(default_factory=list)  # those that this answer brought
    updated: list[SourceSummary] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    cost_usd: float = 0.0  # of any other model that the work went on to

    @property
    def exit_code(self) -> int:
        return 3 if self.problems else 0


def list_tasks(root: Path) -> list[WaitingTask]:
    with reading(root) as stores:
        return [task.listed() for task in open_tasks(stores)]


def open_tasks(stores: Stores) -> list[LeftTask]:
    """Those that wait, and that the agent may see."""
    tasks = WaitingTasks(stores.layout.records).all()
    withheld = _withheld(stores) if tasks else ()
    return [task for task in tasks if _may_be_shown(task, withheld)]


def show_task(root: Path, task_id: str) -> Json:
    with reading(root) as stores:
        left = _find(stores, task_id)
        files = WaitingTasks(stores.layout.records).image_files(left)
        images = {"images": [{"path": str(path), "media_type": "image/png"} for path in files]} if files else {}
        return {"id": left.id, "model": left.model, **_task(left).as_json(), **images}


def answer_task(root: Path, task_id: str, text: str, progress: Progress) -> AnswerReport:
    with ExitStack() as after_lock, writing(root, wait_seconds=_LOCK_SECONDS) as stores:
        left = _find(stores, task_id)
        _store_reply(stores, left, json.dumps(_fitting(text, left), ensure_ascii=False, separators=(",", ":")))
        # The task goes last, so that after a crash it can be answered again.
        done = _go_on(stores, left, after_lock, progress) if left.is_for_a_page else IngestReport("", "")
        WaitingTasks(stores.layout.records).drop(left)
        return AnswerReport(
            left.id, left.is_for_a_page, done.tasks, done.updated, done.problems, done.notes, done.cost_usd
        )


def drop_tasks(root: Path, task_ids: Sequence[str]) -> list[str]:
    """With no ids, every task that is not for a page. A page's task comes back with the next daily run."""
    with reading(root) as stores:
        waiting = WaitingTasks(stores.layout.records)
        tasks = [_find(stores, task_id) for task_id in task_ids] or [t for t in waiting.all() if not t.is_for_a_page]
        for task in tasks:
            waiting.drop(task)
        return [task.id for task in tasks]


def _find(stores: Stores, task_id: str) -> LeftTask:
    left = WaitingTasks(stores.layout.records).find(task_id.strip().lower())
    if left is None or not _may_be_shown(left, _withheld(stores)):
        raise PaperNotFound(
            f"No task with the id {task_id} is waiting.", "`researchwiki tasks list` shows those that are."
        )
    return left


def _withheld(stores: Stores) -> Collection[str]:
    """A source may have been made private since its task was left."""
    return () if stores.settings.agent.local else private_sources(stores.layout)


def _may_be_shown(task: LeftTask, withheld: Collection[str]) -> bool:
    return not any(source_id in withheld for source_id in (task.source, *task.shows))


def _task(left: LeftTask) -> Task:
    return Task(left.kind, left.source, left.system, left.prompt, left.reply_schema)


def _fitting(text: str, left: LeftTask) -> Json:
    from jsonschema import Draft202012Validator

    schema = left.reply_schema
    if reply := json_in(text, schema):
        reply = {name: value for name, value in _ADDED_LATER.items() if name in schema["properties"]} | reply
        errors = sorted(Draft202012Validator(schema).iter_errors(reply), key=lambda error: error.json_path)
        flaws = [f"{error.json_path}: {_in_brief(error.message, error.instance)}" for error in errors[:_FLAWS_NAMED]]
        flaws = flaws or list(_misnumbered(reply, schema))
    else:
        flaws = [f"it is no whole JSON object with {', '.join(schema['properties'])}"]
    if flaws:
        raise ModelError(
            f"The reply does not fit the task's schema: {'; '.join(flaws)}.",
            f"The task still waits. `researchwiki tasks show {left.id}` gives its schema.",
        )
    return reply


def _misnumbered(reply: Json, schema: Json) -> Iterator[str]:
    """A list of a fixed length answers things that the prompt has numbered, which no schema can say."""
    for name, part in schema["properties"].items():
        if (count := part.get("minItems")) and count == part["maxItems"] and "number" in part["items"]["properties"]:
            numbers = sorted(item["number"] for item in reply[name])
            if numbers != list(range(1, count + 1)):
                yield f"$.{name}: give each of the numbers 1 to {count} once"


def _in_brief(message: str, value: object) -> str:
    """The library's message opens with the whole value."""
    return shortened(message.replace(repr(value), "the list", 1) if isinstance(value, list) else message, 200)


def _store_reply(stores: Stores, left: LeftTask, text: str) -> None:
    reply = Reply(text=text, ending="done", tokens_in=_task(left).tokens, tokens_out=estimate_tokens(text))
    ReplyStore(stores.layout.replies).keep_as(left.source, left.request, reply)
    row = CallRow(step=left.kind, source=left.source, model=left.model, prompt_sha256=left.prompt_sha256)
    CallLog(stores.layout.audit, stores.clock).add(row.replace(tokens_in=reply.tokens_in, tokens_out=reply.tokens_out))


def _go_on(stores: Stores, left: LeftTask, after_lock: ExitStack, progress: Progress) -> IngestReport:
    """Does the source's work again, which now finds the reply."""
    from researchwiki.ingest.attempt import attempting
    from researchwiki.ingest.author import Author
    from researchwiki.ingest.register import Registrar
    from researchwiki.ingest.run_steps import running
    from researchwiki.store.run_journal import next_run

    run = next_run(stores, "tasks")
    call_log = CallLog(stores.layout.audit, stores.clock, run.id)
    author = Author(
        stores, call_log, left.asked, left.max_cost, checks_anyway=left.kind == "check", figures=left.figures
    )
    if not author.has_model:
        raise InvalidRequest(
            "The reply is stored, but the settings no longer name a model.", "Pass `--writer agent` to `rewrite`."
        )
    report = IngestReport(run=run.id, writer=author.name)
    attempt = after_lock.enter_context(attempting(stores.layout.root, "tasks", digest(f"tasks {left.source}")))
    with running(attempt, run, Registrar(stores, run.id), author, call_log, report, progress) as scheduler:
        scheduler.run([], [left.source] if left.source in stores.library else [])
    return report
