"""What is asked of a model, and what comes back."""

import base64
import json
import math
import struct
from dataclasses import dataclass, replace
from typing import Any, Literal

from researchwiki.domain.base import Value
from researchwiki.llm.tokens import estimate_tokens

Json = dict[str, Any]

# `invalid`: the server itself says that the reply broke the schema.
Ending = Literal["done", "refused", "cut_off", "invalid"]


_PIXELS_IN_A_TOKEN = 750  # Claude's rate. Other models' are near it
_LEAST_IMAGE_TOKENS = 256


class Image(Value):
    data: str  # in base64
    media_type: str = "image/png"

    @classmethod
    def of(cls, png: bytes) -> "Image":
        return cls(data=base64.b64encode(png).decode())

    @property
    def tokens(self) -> int:
        width, height = struct.unpack(">II", base64.b64decode(self.data[:32])[16:24])
        return int(max(math.ceil(width * height / _PIXELS_IN_A_TOKEN), _LEAST_IMAGE_TOKENS))


@dataclass(frozen=True)
class Task:
    kind: str  # such as `write` or `check`; also the step of its row in the call log
    source: str  # the id of what is asked about, which names the folder of the stored reply
    system: str
    prompt: str
    schema: Json
    prompt_sha256: str | None = None
    private: bool = False
    shows: tuple[str, ...] = ()  # the ids of any other sources whose text, or anything made from it, is in the task
    images: tuple[Image, ...] = ()  # shown before the prompt

    @property
    def tokens(self) -> int:
        """An estimate of the input that it is billed for."""
        return estimate_tokens(self.system + self.prompt + self._schema_text) + sum(
            image.tokens for image in self.images
        )

    def with_schema_in_prompt(self) -> "Task":
        """For a server that cannot hold a model to a schema, or did not."""
        note = f"\n\nReply with one JSON object that fits this JSON Schema, and nothing else:\n{self._schema_text}"
        return self if self.prompt.endswith(note) else replace(self, prompt=self.prompt + note)

    def as_json(self) -> Json:
        """As a command or an agent gets it."""
        images = {"images": [image.model_dump() for image in self.images]} if self.images else {}
        return {"kind": self.kind, "system": self.system, "prompt": self.prompt, "schema": self.schema, **images}

    @property
    def _schema_text(self) -> str:
        return json.dumps(self.schema, separators=(",", ":"))


class Reply(Value):
    text: str
    ending: Ending
    detail: str = ""  # the server's own word for an ending other than `done`
    tokens_in: int
    tokens_out: int
