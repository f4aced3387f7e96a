"""An ONNX network with its tokenizer. What it makes of a text is kept for every workspace of this user."""

import os
import sqlite3
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from typing import NamedTuple

import numpy as np

from researchwiki.domain.vectors import Vectors
from researchwiki.hashing import digest
from researchwiki.report_parts import Progress
from researchwiki.search.embedding.model_files import ModelFiles
from researchwiki.store.database import Cache, discard_cache, is_damage
from researchwiki.store.layout import cache_home

_SCHEMA = "CREATE TABLE IF NOT EXISTS vectors (content TEXT PRIMARY KEY, vector BLOB)"
_REVISION = 1  # raise it when the same model and tokens give another vector
_BATCH = 64  # vectors are stored this often, so an interruption loses little


class Tokens(NamedTuple):
    ids: list[int]
    types: list[int]  # which text of a pair each belongs to


class Network:
    """Safe to share between threads."""

    def __init__(self, files: ModelFiles, most_tokens: int, folder: str) -> None:
        """`folder` is where in the user's cache its outputs are kept."""
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # onnxruntime reports to Microsoft unless told not to
        import onnxruntime
        from tokenizers import Tokenizer, Truncation

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # a text for each core is faster than all cores on one text
        options.log_severity_level = 4
        self._session = onnxruntime.InferenceSession(files.network, options, providers=["CPUExecutionProvider"])
        self._inputs = [given.name for given in self._session.get_inputs()]
        self._tokenizer = Tokenizer.from_file(files.tokenizer).compile()
        self._truncation = Truncation(most_tokens)
        self._workers = ThreadPoolExecutor(min(os.cpu_count() or 1, 8))
        # In the Hugging Face cache, the resolved path ends with the file's hash.
        self.name = digest(str(files.network.resolve()), str(files.network.stat().st_size), str(most_tokens))
        self._folder = folder

    def tokens(self, text: str | tuple[str, str]) -> Tokens:
        encoded = self._tokenizer.encode(text, padding=None, truncation=self._truncation)
        return Tokens(encoded.ids, encoded.type_ids)

    def run(self, tokens: Tokens) -> Vectors:
        # One text at a time: a quantised model scales by the whole batch, so a vector would depend on its neighbours.
        ids, types = np.array([tokens.ids], np.int64), np.array([tokens.types], np.int64)
        given = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": types}
        return np.asarray(self._session.run(None, {name: given[name] for name in self._inputs})[0][0])

    def once_each(
        self, texts: Sequence[Tokens], compute: Callable[[Tokens], Vectors], width: int, step: str, progress: Progress
    ) -> Vectors:
        """A row for each text, computed unless it is stored."""
        path = cache_home() / self._folder / f"{self.name}.sqlite"
        # Half precision is what is stored, so a row is the same whether or not it came from the cache.
        rows = np.empty((len(texts), width), np.float16)
        contents = [digest(str(tokens.ids), length=32) for tokens in texts]
        try:
            with closing(Cache(path, _SCHEMA, _REVISION)) as stored:
                missing = []
                for at, content in enumerate(contents):
                    if found := stored.value("SELECT vector FROM vectors WHERE content = ?", content):
                        rows[at] = np.frombuffer(found, np.float16)
                    else:
                        missing.append(at)
                for start in range(0, len(missing), _BATCH):
                    progress(step, start, len(missing))
                    batch = missing[start : start + _BATCH]
                    rows[batch] = list(self._workers.map(compute, [texts[at] for at in batch]))
                    with stored.transaction():
                        for at in batch:
                            stored.put("vectors", content=contents[at], vector=rows[at].tobytes())
            return rows.astype(np.float32)
        except sqlite3.DatabaseError as error:
            if not is_damage(error):
                raise
        discard_cache(path)
        return self.once_each(texts, compute, width, step, progress)
