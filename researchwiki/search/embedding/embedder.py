"""Sentence vectors from an ONNX model. Each is computed once, and kept for every workspace of this user."""

import threading
from collections.abc import Sequence
from functools import cache

import numpy as np

from researchwiki.domain.vectors import Vectors
from researchwiki.errors import ConfigError
from researchwiki.report_parts import Progress, no_progress
from researchwiki.search.embedding.model_files import ModelFiles, model_files, settings_hint
from researchwiki.search.embedding.network import Network, Tokens
from researchwiki.text.plain import one_line

MAX_TOKENS = 256
MAX_CHARACTERS = 8 * MAX_TOKENS

_opening = threading.Lock()


def open_embedder(model: str | None, file: str, progress: Progress = no_progress) -> "Embedder | None":
    """The model, loaded once in a process. None if none is set, or if it is absent and we are offline.

    `model` is a Hugging Face repository, or the absolute path of a folder. A failed download raises
    SourceUnavailable, and files that are no embedding model raise ConfigError.
    """
    with _opening:
        files = model_files("embedding", model, file, progress) if model else None
        return _load(files) if files else None


@cache
def _load(files: ModelFiles) -> "Embedder":
    try:
        return Embedder(files)
    except Exception as error:  # onnxruntime's and tokenizers' errors have no narrower base
        message = f"{files.network} cannot be used as an embedding model: {error}"
        raise ConfigError(message, settings_hint("embedding")) from error


class Embedder:
    """Safe to share between threads."""

    def __init__(self, files: ModelFiles) -> None:
        self._network = Network(files, MAX_TOKENS, "vectors")
        self.name = self._network.name
        self.dimensions = len(self.embed_once(""))

    def embed(self, texts: Sequence[str], progress: Progress = no_progress) -> Vectors:
        """A row of length 1 for each text, so that a dot product is a cosine. A long text counts by its beginning."""
        tokens = [self._tokens(text) for text in texts]
        return self._network.once_each(tokens, self._vector, self.dimensions, "Embedding", progress)

    def embed_once(self, text: str) -> Vectors:
        """The vector of a text that will not come again, such as a query. It is not stored."""
        return self._vector(self._tokens(text))

    def _tokens(self, text: str) -> Tokens:
        return self._network.tokens(one_line(text[:MAX_CHARACTERS]))

    def _vector(self, tokens: Tokens) -> Vectors:
        output = self._network.run(tokens)
        pooled = output.mean(axis=0) if output.ndim == 2 else output
        return np.asarray(pooled / np.linalg.norm(pooled), np.float32)
