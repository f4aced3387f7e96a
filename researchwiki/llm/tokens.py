"""Token counts with no tokenizer: each model has its own, and Claude's is not published."""

import math
import string

_LETTERS_AND_SPACES = (string.ascii_letters + " ").encode()
_ASCII = bytes(range(128))


def estimate_tokens(text: str) -> int:
    """Errs on the high side. Digits, signs and other scripts cost far more than English words do."""
    data = text.encode()
    other_scripts = len(data.translate(None, _ASCII))
    letters = len(data) - len(data.translate(None, _LETTERS_AND_SPACES))
    signs = len(data) - letters - other_scripts
    return math.ceil(letters / 3.8 + signs * 0.9 + other_scripts / 2)
