"""A cross-encoder, which reads a question and a passage together."""

import threading
from collections.abc import Sequence
from functools import cache

from researchwiki.errors import ConfigError, SourceUnavailable
from researchwiki.report_parts import Progress, no_progress
from researchwiki.search.embedding.model_files import ModelFiles, model_files, settings_hint
from researchwiki.search.embedding.network import Network
from researchwiki.text.plain import one_line

_MAX_TOKENS = 256
_LONGEST_QUESTION = 500  # characters
_LONGEST_PASSAGE = 8 * _MAX_TOKENS
_opening = threading.Lock()


def open_reranker(
    model: str | None, file: str, notes: list[str], progress: Progress = no_progress
) -> "Reranker | None":
    """The model of `search.reranker_model`, loaded once in a process. None if none is set or it cannot be had.

    A failed download adds to `notes`. Files that are no cross-encoder raise ConfigError.
    """
    with _opening:
        try:
            files = model_files("reranker", model, file, progress) if model else None
        except SourceUnavailable as error:
            notes.append(f"Passages were not reranked. {error.message}")
            return None
        return _load(files) if files else None


@cache
def _load(files: ModelFiles) -> "Reranker":
    try:
        return Reranker(files)
    except Exception as error:  # onnxruntime's and tokenizers' errors have no narrower base
        message = f"{files.network} cannot be used as a reranker: {error}"
        raise ConfigError(message, settings_hint("reranker")) from error


class Reranker:
    """Safe to share between threads."""

    def __init__(self, files: ModelFiles) -> None:
        self._network = Network(files, _MAX_TOKENS, "scores")
        if self._network.run(self._network.tokens(("a", "b"))).shape != (1,):
            raise ValueError("it does not give one score for a pair of texts")

    def relevance(self, question: str, passages: Sequence[str]) -> list[float]:
        """A logit for each passage: above 0, it more likely bears on the question than not."""
        network, asked = self._network, one_line(question[:_LONGEST_QUESTION])
        pairs = [network.tokens((asked, one_line(passage[:_LONGEST_PASSAGE]))) for passage in passages]
        return list(network.once_each(pairs, network.run, 1, "Reranking", no_progress)[:, 0].tolist())
