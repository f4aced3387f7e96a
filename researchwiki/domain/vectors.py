"""What ranking needs of an embedding model."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from researchwiki.reports import Progress

Vectors = NDArray[np.float32]  # a row of length one for each text


class Embeds(Protocol):
    def embed(self, texts: Sequence[str], progress: Progress = ...) -> Vectors: ...
