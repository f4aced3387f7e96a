"""Has a model draft a source's record."""

import json
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from researchwiki.domain.document import Figure
from researchwiki.domain.draft import Authorship, Draft, Paper, Passage
from researchwiki.errors import ConfigError, ModelRefused
from researchwiki.hashing import sha256
from researchwiki.llm.faults import BadReply, ImagesRefused, Malformed, each_answered
from researchwiki.llm.mending import json_in
from researchwiki.llm.model import Model
from researchwiki.llm.prompts import WritePrompts, fill, load_prompts
from researchwiki.llm.reply_store import request_name
from researchwiki.llm.showing import show_source
from researchwiki.llm.task import Json, Task
from researchwiki.store.batch_orders import Order
from researchwiki.write.model import excerpt, figures
from researchwiki.write.model.figures import FiguresOf, Shown
from researchwiki.write.model.parts import merge
from researchwiki.write.model.reply import read_reply
from researchwiki.write.model.reply_schema import REPLY_SCHEMA

MOST_PARTS = 4  # how much of a source a small context reads, in multiples of one call's input
TITLE_TOKENS = 100
LEAST_ROOM = 300
TYPICAL_PAPER_TOKENS = 20_000
TYPICAL_REPLY_TOKENS = 2_000


class Usage(NamedTuple):
    tokens_in: int
    tokens_out: int


class ModelWriter:
    """Safe to share between threads."""

    def __init__(self, model: Model, root: Path, figures_of: FiguresOf | None = None) -> None:
        """With `figures_of`, the model is shown figures too."""
        self._figures_of = figures_of
        self.model = model
        self._root = root
        self._most_parts = MOST_PARTS if model.small_context else 1

    def may_see(self, source_id: str, *, private: bool = False) -> bool:
        return self.model.may_see(source_id, private=private)

    def write(self, paper: Paper) -> Draft:
        if not (shown := self._shown(paper)):
            return self._write(paper, ())
        if self.model.takes_images:
            with suppress(ImagesRefused):
                return self._write(paper, shown)
        draft = self._write(paper, ())
        return draft.replace(left_out=(*draft.left_out, figures.REFUSED))

    def _write(self, paper: Paper, shown: Shown) -> Draft:
        prompts, pictured = self._prompts(), [figure for figure, _ in shown]
        parts = self._parts(paper, prompts, shown)
        if not parts:
            raise ModelRefused(
                "The source has no sentence or table row that fits the model's input, so the model was not asked.",
                f"Check that it holds text, or raise `{self.model.name}.input_tokens` in config/settings.yaml.",
            )
        tasks = self._tasks(paper, parts, prompts, shown)

        def draft_of(task: Task) -> Draft | None:
            try:
                draft, by = self.model.answer(task, lambda reply: _read(reply, authorship, paper, pictured))
            except (BadReply, ModelRefused):
                # The first part gives the summary. Without a later one there is still a page, which names the gap.
                if task is tasks[0]:
                    raise
                return None
            second = {"writer": by.name, "model": by.settings.model, "refused_by": authorship.model}
            return draft if by is self.model else draft.replace(authorship=authorship.replace(**second))

        authorship = self._authorship(prompts)
        drafts = each_answered(draft_of, tasks)
        read = {passage.number for part, draft in zip(parts, drafts, strict=True) if draft for passage in part}
        return merge(list(filter(None, drafts)), paper).replace(left_out=excerpt.left_out(paper, read))

    def order(self, paper: Paper) -> tuple[Order, Json] | None:
        """The request for a batch. None if `write` would pay nothing."""
        prompts, shown = self._prompts(), self._shown(paper)
        parts = self._parts(paper, prompts, shown)[:1]  # Claude is shown a source in one call
        deferred = self.model.defer(self._tasks(paper, parts, prompts, shown)[0]) if parts else None
        if deferred is None:
            return None
        order = Order(
            source=paper.id,
            request=request_name(deferred.body),
            worst_usd=round(deferred.worst_usd, 6),
            text_sha256=paper.document.text_sha256,
            authorship=self._authorship(prompts),
            left_out=excerpt.left_out(paper, {passage.number for passage in parts[0]}),
            figures=tuple(figure for figure, _ in shown),
        )
        return order, deferred.body

    def authorship(self) -> Authorship:
        """What a record written now would carry. One that carries something else is stale."""
        return self._authorship(self._prompts())

    def usage(self, paper: Paper | None) -> list[tuple[Model, Usage]]:
        """What one source, or a typical paper, is likely to take. Asks nothing and writes nothing."""
        prompts = self._prompts()
        if paper is None:
            room = self._room(prompts)
            text = min(TYPICAL_PAPER_TOKENS, room * self._most_parts)
            sizes = [min(room, text - start) for start in range(0, text, room)]
        elif not self.may_see(paper.id, private=paper.private):
            sizes = []
        else:
            sizes = [excerpt.size(part) for part in self._parts(paper, prompts)]
        if sizes and self._figures_of:
            count = len(figures.main_figures(paper.document)) if paper else figures.MOST_FIGURES
            sizes[0] = min(sizes[0] + count * figures.TYPICAL_TOKENS, self._room(prompts))
        longest_reply = min(TYPICAL_REPLY_TOKENS, self.model.settings.output_tokens)
        return [
            (self.model, Usage(size + _instruction_tokens(prompts), min(longest_reply, 2 * size))) for size in sizes
        ]

    def _prompts(self) -> WritePrompts:
        return load_prompts(self._root).write

    def _authorship(self, prompts: WritePrompts) -> Authorship:
        settings = self.model.settings
        shaping = settings.model_dump_json(exclude={"url", "timeout_seconds", "parallel_calls", "local"})
        return Authorship(
            writer=self.model.name,
            model=settings.model,
            prompt_sha256=_prompt_hash(prompts),
            settings_sha256=sha256(shaping),
        )

    def _room(self, prompts: WritePrompts) -> int:
        return room_for_text(self.model.name, self.model.settings.input_tokens, prompts)

    def _shown(self, paper: Paper) -> Shown:
        if self._figures_of is None:
            return ()
        return figures.fitting(self._figures_of(paper), self._room(self._prompts()), self._figure_note())

    def _figure_note(self) -> str:
        return load_prompts(self._root).figures.note

    def _parts(self, paper: Paper, prompts: WritePrompts, shown: Shown = ()) -> list[list[Passage]]:
        room = self._room(prompts) - (figures.tokens(shown, self._figure_note()) if shown else 0)
        return excerpt.split(excerpt.choose(paper, room * self._most_parts), room)

    def _tasks(self, paper: Paper, parts: list[list[Passage]], prompts: WritePrompts, shown: Shown) -> list[Task]:
        first, *others = write_tasks(paper, parts, prompts)
        return [figures.with_figures(first, shown, self._figure_note()) if shown else first, *others]


def write_tasks(paper: Paper, parts: list[list[Passage]], prompts: WritePrompts) -> list[Task]:
    if len(parts) > 1:
        scopes = [fill(prompts.part, number=place + 1, count=len(parts)) for place in range(len(parts))]
    elif paper.document.abstract_only:
        scopes = [prompts.abstract_only]
    else:
        scopes = [prompts.whole if len(parts[0]) == len(excerpt.citable(paper)) else prompts.shortened]
    return [
        Task(
            kind="write",
            source=paper.id,
            system=_system(prompts),
            prompt=fill(prompts.user, source=show_source(paper, part), scope=scope.strip()),
            schema=REPLY_SCHEMA,
            prompt_sha256=_prompt_hash(prompts),
            private=paper.private,
        )
        for part, scope in zip(parts, scopes, strict=True)
    ]


def room_for_text(name: str, input_tokens: int, prompts: WritePrompts) -> int:
    """The tokens of one call to the provider `name` that are left for the source's text."""
    instructions = _instruction_tokens(prompts)
    if input_tokens < instructions + LEAST_ROOM:
        raise ConfigError(
            f"`{name}.input_tokens` in config/settings.yaml leaves no room for a paper: "
            f"the instructions alone take about {instructions} tokens.",
            f"Raise it to {instructions + LEAST_ROOM} or more, or shorten config/prompts.yaml.",
        )
    return input_tokens - instructions


def read_ordered(reply: str, order: Order, paper: Paper) -> Draft:
    """The draft in a batch's reply."""
    try:
        draft = _read(json_in(reply, REPLY_SCHEMA), order.authorship, paper, order.figures)
    except ValueError as error:
        raise Malformed.of(order.authorship.model or "", str(error)) from None
    return merge([draft], paper).replace(left_out=order.left_out)


def _read(reply: Json, authorship: Authorship, paper: Paper, shown: Sequence[Figure]) -> Draft:
    return read_reply(reply, authorship, paper).replace(readings=figures.read_readings(reply, shown))


def _system(prompts: WritePrompts) -> str:
    return f"{prompts.system.strip()}\n\n{prompts.reply}"


def _prompt_hash(prompts: WritePrompts) -> str:
    return sha256(prompts.model_dump_json() + json.dumps(REPLY_SCHEMA))


def _instruction_tokens(prompts: WritePrompts) -> int:
    scope = max(prompts.whole, prompts.shortened, prompts.abstract_only, prompts.part, key=len)
    return TITLE_TOKENS + Task("write", "", _system(prompts), prompts.user + scope, REPLY_SCHEMA).tokens
