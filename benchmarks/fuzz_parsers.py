"""Fuzzes the parsers that we wrote, guided by coverage. A parser may refuse its input, and must never crash or hang.

Run: python -m benchmarks.fuzz_parsers TARGET -max_total_time=60 -timeout=5
"""

import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["researchwiki"]):
    from tests.support.parsers import SEEDS, TARGETS, WORDS


def main():
    if sys.argv[1:2] not in [[name] for name in TARGETS]:
        raise SystemExit(f"Name one of: {', '.join(TARGETS)}")
    name, *options = sys.argv[1:]
    with tempfile.TemporaryDirectory() as folder:
        seeds, words = Path(folder, "seeds"), Path(folder, "words")
        seeds.mkdir()
        (seeds / "first").write_text(SEEDS[name])
        words.write_text("".join('"' + "".join(f"\\x{byte:02x}" for byte in word.encode()) + '"\n' for word in WORDS))
        atheris.Setup([sys.argv[0], f"-dict={words}", "-max_len=2000", *options, str(seeds)], TARGETS[name])
        atheris.Fuzz()


if __name__ == "__main__":
    main()
