"""Sentence vectors from an ONNX model. Each is computed once, and kept for every workspace of this user."""

import os
import sqlite3
import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import cache

import numpy as np

from researchwiki.domain.vectors import Vectors
from researchwiki.errors import ConfigError
from researchwiki.hashing import digest
from researchwiki.reports import Progress, no_progress
from researchwiki.search.embedding.model_files import SETTINGS_HINT, ModelFiles, model_files
from researchwiki.store.database import Cache, discard_cache, is_damage
from researchwiki.store.layout import cache_home
from researchwiki.text.plain import one_line

MAX_TOKENS = 256
MAX_CHARACTERS = 8 * MAX_TOKENS

_SCHEMA = "CREATE TABLE IF NOT EXISTS vectors (content TEXT PRIMARY KEY, vector BLOB)"
_REVISION = 1  # raise it when the same model and tokens give another vector
_BATCH = 64  # vectors are stored this often, so an interruption loses little
_opening = threading.Lock()


def open_embedder(model: str | None, file: str, progress: Progress = no_progress) -> "Embedder | None":
    """The model, loaded once in a process. None if none is set, or if it is absent and we are offline.

    `model` is a Hugging Face repository, or the absolute path of a folder. A failed download raises
    SourceUnavailable, and files that are no embedding model raise ConfigError.
    """
    with _opening:
        files = model_files(model, file, progress) if model else None
        return _load(files) if files else None


@cache
def _load(files: ModelFiles) -> "Embedder":
    try:
        return Embedder(files)
    except Exception as error:  # onnxruntime's and tokenizers' errors have no narrower base
        raise ConfigError(f"{files.network} cannot be used as an embedding model: {error}", SETTINGS_HINT) from error


class Embedder:
    """Safe to share between threads."""

    def __init__(self, files: ModelFiles) -> None:
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # onnxruntime reports to Microsoft unless told not to
        import onnxruntime
        from tokenizers import Tokenizer, Truncation

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # a text for each core is faster than all cores on one text
        options.log_severity_level = 4
        self._session = onnxruntime.InferenceSession(files.network, options, providers=["CPUExecutionProvider"])
        self._inputs = [given.name for given in self._session.get_inputs()]
        self._tokenizer = Tokenizer.from_file(files.tokenizer).compile()
        self._truncation = Truncation(MAX_TOKENS)
        self._workers = ThreadPoolExecutor(min(os.cpu_count() or 1, 8))
        # In the Hugging Face cache, the resolved path ends with the file's hash.
        self.name = digest(str(files.network.resolve()), str(files.network.stat().st_size), str(MAX_TOKENS))
        self.dimensions = len(self.embed_once(""))

    def embed(self, texts: Sequence[str], progress: Progress = no_progress) -> Vectors:
        """A row of length 1 for each text, so that a dot product is a cosine. A long text counts by its beginning."""
        path = cache_home() / "vectors" / f"{self.name}.sqlite"
        try:
            with closing(Cache(path, _SCHEMA, _REVISION)) as stored:
                return self._embed_through(stored, texts, progress)
        except sqlite3.DatabaseError as error:
            if not is_damage(error):
                raise
        discard_cache(path)
        return self.embed(texts, progress)

    def embed_once(self, text: str) -> Vectors:
        """The vector of a text that will not come again, such as a query. It is not stored."""
        return self._vector(self._tokens(text))

    def _embed_through(self, stored: Cache, texts: Sequence[str], progress: Progress) -> Vectors:
        # Half precision is what is stored, so a vector is the same whether or not it came from the cache.
        vectors = np.empty((len(texts), self.dimensions), np.float16)
        missing = []
        for row, text in enumerate(texts):
            tokens = self._tokens(text)
            content = digest(str(tokens), length=32)
            if found := stored.value("SELECT vector FROM vectors WHERE content = ?", content):
                vectors[row] = np.frombuffer(found, np.float16)
            else:
                missing.append((row, content, tokens))
        for start in range(0, len(missing), _BATCH):
            progress("Embedding", start, len(missing))
            rows, contents, batch = zip(*missing[start : start + _BATCH], strict=True)
            vectors[list(rows)] = list(self._workers.map(self._vector, batch))
            with stored.transaction():
                for row, content in zip(rows, contents, strict=True):
                    stored.put("vectors", content=content, vector=vectors[row].tobytes())
        return vectors.astype(np.float32)

    def _tokens(self, text: str) -> list[int]:
        return self._tokenizer.encode(one_line(text[:MAX_CHARACTERS]), padding=None, truncation=self._truncation).ids

    def _vector(self, tokens: list[int]) -> Vectors:
        # One text at a time: a quantised model scales by the whole batch, so a vector would depend on its neighbours.
        ids = np.array([tokens], np.int64)
        given = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        output = self._session.run(None, {name: given[name] for name in self._inputs})[0][0]
        pooled = output.mean(axis=0) if output.ndim == 2 else output
        return np.asarray(pooled / np.linalg.norm(pooled), np.float32)
