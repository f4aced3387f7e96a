"""The `claude`, `ollama` and `openai` writers."""

import json
from pathlib import Path

from researchwiki.domain.draft import Authorship, Draft, Paper, Passage
from researchwiki.errors import ConfigError, ModelRefused
from researchwiki.hashing import sha256
from researchwiki.llm.call import Json, Question
from researchwiki.llm.faults import BadReply
from researchwiki.llm.model import BATCH_SHARE, Estimate, Model, count_tokens
from researchwiki.llm.replies import request_name
from researchwiki.store.batches import Order
from researchwiki.write.model import excerpt
from researchwiki.write.model.merge import merge
from researchwiki.write.model.prompts import WritePrompts, fill, load_prompts, show_source
from researchwiki.write.model.reply import read_reply
from researchwiki.write.model.schema import REPLY_SCHEMA

MOST_INPUTS = {"claude": 1, "ollama": 4, "openai": 4}  # how much of a source is read, in multiples of one call's input
TITLE_TOKENS = 100
LEAST_ROOM = 300
TYPICAL_PAPER_TOKENS = 20_000
TYPICAL_REPLY_TOKENS = 2_500


class ModelWriter:
    """Safe to share between threads."""

    def __init__(self, model: Model, root: Path, *, batch: bool = False) -> None:
        self._share = BATCH_SHARE if batch else 1.0
        self._model = model
        self._root = root

    def write(self, paper: Paper) -> Draft:
        prompts = self._prompts()
        authorship = self._authorship(prompts)
        parts = self._parts(paper, prompts)
        if not parts:
            raise ModelRefused(
                "The source has no sentence or table row that fits the model's input, so the model was not asked.",
                f"Check that it holds text, or raise `{self._model.name}.input_tokens` in config/settings.yaml.",
            )
        drafts: list[Draft] = []
        shown: set[int] = set()
        for part, question in zip(parts, self._questions(paper, parts, prompts), strict=True):
            try:
                drafts.append(read_reply(self._model.ask(question), authorship))
                shown.update(passage.number for passage in part)
            except (BadReply, ModelRefused):
                # The first part gives the summary. Without a later one there is still a page, which names the gap.
                if not drafts:
                    raise
        return merge(drafts, paper).replace(left_out=excerpt.left_out(paper, shown))

    def order(self, paper: Paper) -> tuple[Order, Json] | None:
        """The request for a batch. None if `write` would pay nothing."""
        prompts = self._prompts()
        parts = self._parts(paper, prompts)[:1]  # Claude is shown a source in one call
        deferred = self._model.defer(self._questions(paper, parts, prompts)[0]) if parts else None
        if deferred is None:
            return None
        order = Order(
            source=paper.id,
            request=request_name(deferred.body),
            worst_usd=round(deferred.worst_usd, 6),
            text_sha256=paper.document.text_sha256,
            authorship=self._authorship(prompts),
            left_out=excerpt.left_out(paper, {passage.number for passage in parts[0]}),
        )
        return order, deferred.body

    def authorship(self) -> Authorship:
        """What a record written now would carry. One that carries something else is stale."""
        return self._authorship(self._prompts())

    def estimate(self, paper: Paper | None) -> Estimate:
        """The likely cost and time of one source, or of a typical paper. Asks nothing and writes nothing."""
        prompts = self._prompts()
        if paper is None:
            room = self._room(prompts)
            text = min(TYPICAL_PAPER_TOKENS, room * MOST_INPUTS[self._model.name])
            sizes = [min(room, text - start) for start in range(0, text, room)]
        elif not self._model.may_see(paper.id, private=paper.private):
            sizes = []
        else:
            sizes = [excerpt.size(part) for part in self._parts(paper, prompts)]
        longest_reply = min(TYPICAL_REPLY_TOKENS, self._model.settings.output_tokens)
        full = self._model.estimate(
            tokens_in=sum(sizes) + len(sizes) * _instruction_tokens(prompts),
            tokens_out=sum(min(longest_reply, 2 * size) for size in sizes),
        )
        return Estimate(full.cost_usd * self._share, full.seconds)

    def _prompts(self) -> WritePrompts:
        return load_prompts(self._root).write

    def _authorship(self, prompts: WritePrompts) -> Authorship:
        settings = self._model.settings
        return Authorship(
            writer=self._model.name,
            model=settings.model,
            prompt_sha256=_prompt_hash(prompts),
            settings_sha256=sha256(settings.model_dump_json(exclude={"url", "timeout_seconds", "parallel_calls"})),
        )

    def _room(self, prompts: WritePrompts) -> int:
        """The tokens of one call that are left for the source's text."""
        instructions = _instruction_tokens(prompts)
        if self._model.settings.input_tokens < instructions + LEAST_ROOM:
            raise ConfigError(
                f"`{self._model.name}.input_tokens` in config/settings.yaml leaves no room for a paper: "
                f"the instructions alone take about {instructions} tokens.",
                f"Raise it to {instructions + LEAST_ROOM} or more, or shorten config/prompts.yaml.",
            )
        return self._model.settings.input_tokens - instructions

    def _parts(self, paper: Paper, prompts: WritePrompts) -> list[list[Passage]]:
        room = self._room(prompts)
        return excerpt.split(excerpt.choose(paper, room * MOST_INPUTS[self._model.name]), room)

    def _questions(self, paper: Paper, parts: list[list[Passage]], prompts: WritePrompts) -> list[Question]:
        if len(parts) > 1:
            scopes = [fill(prompts.part, number=place + 1, count=len(parts)) for place in range(len(parts))]
        elif paper.document.abstract_only:
            scopes = [prompts.abstract_only]
        else:
            scopes = [prompts.whole if len(parts[0]) == len(paper.passages) else prompts.shortened]
        return [
            Question(
                purpose="write",
                source=paper.id,
                system=prompts.system,
                user=fill(prompts.user, source=show_source(paper, part), scope=scope.strip()),
                schema=REPLY_SCHEMA,
                prompt_sha256=_prompt_hash(prompts),
                private=paper.private,
            )
            for part, scope in zip(parts, scopes, strict=True)
        ]


def read_ordered(reply: str, order: Order, paper: Paper) -> Draft:
    """The draft in a batch's reply."""
    return merge([read_reply(reply, order.authorship)], paper).replace(left_out=order.left_out)


def _prompt_hash(prompts: WritePrompts) -> str:
    return sha256(prompts.model_dump_json() + json.dumps(REPLY_SCHEMA))


def _instruction_tokens(prompts: WritePrompts) -> int:
    scope = max(prompts.whole, prompts.shortened, prompts.abstract_only, prompts.part, key=len)
    return TITLE_TOKENS + count_tokens(Question("write", "", prompts.system, prompts.user + scope, REPLY_SCHEMA))
