"""Tries each stated limit from both sides, and shapes of input that make parsers slow, under caps on memory and time.

Run: python -m benchmarks.limits [NAME...]
"""

import os
import random
import resource
import sys
import tempfile
import textwrap
from pathlib import Path

from benchmarks.processes import researchwiki
from researchwiki import Workspace
from tests.support.pdfs import FILLER, Paper

MEMORY_CAP = 1500 * 2**20  # of each process's data
CPU_CAP = 300
TEXT_LIMIT = 2000 * 5000
CLAIM = "Wasp{} reaches an accuracy of {:.1f}% on TrailBench, but it may fail on long tasks."


def prose(size, seed=0):
    chance, paragraphs = random.Random(seed), []
    while size > 0:
        claims = (CLAIM.format(chance.randrange(5000), 100 * chance.random()) for _ in range(2))
        paragraphs.append(" ".join([*claims, *FILLER]))
        size -= len(paragraphs[-1]) + 2
    return "\n\n".join(paragraphs)


def pdf(pages):
    paper = Paper()
    paper.first_sheet()
    for page in range(1, pages):
        paper.sheet().page.insert_text((72, 100), textwrap.fill(prose(2000, seed=page), 90), fontsize=10)
    return paper.bytes()


def alias_bomb():
    levels = [f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]" for n in range(1, 30)]
    return "\n".join(["a0: &a0 [x]", *levels, "tags: *a29"])


# The file's name, and its content.
CASES = {
    "over-bytes.pdf": lambda: b"%PDF-" + bytes(200_000_000),
    "over-pages.pdf": lambda: pdf(2001),
    "over-text.md": lambda: prose(TEXT_LIMIT + 1000),
    "at-pages.pdf": lambda: pdf(2000),
    "tenth-of-text.md": lambda: prose(TEXT_LIMIT // 10),
    "at-text.md": lambda: prose(TEXT_LIMIT - 1000),
    "one-paragraph.md": lambda: prose(1_000_000).replace("\n", " "),
    "one-sentence.md": lambda: prose(1_000_000).replace("\n", " ").replace(".", ","),
    "one-word.md": lambda: "a" * 1_000_000,
    "digits.md": lambda: "We reach " + "1,2.3" * 200_000,
    "brackets.md": lambda: "[[(<$`" * 100_000,
    "table.md": lambda: (
        "| Method | Accuracy |\n|---|---|\n" + "".join(f"| M{n} | {n % 97}.1 |\n" for n in range(50_000))
    ),
    "headings.md": lambda: "".join(f"## Part {n}\nSome words here.\n\n" for n in range(30_000)),
    "long-title.md": lambda: f"# {'Word ' * 200_000}\n\n{prose(500)}",
    "alias-bomb.md": lambda: f"---\n{alias_bomb()}\n---\n{prose(500)}",
    "nested.json": lambda: "[" * 1_000_000,
    "nested.html": lambda: "<div>" * 200_000 + prose(2000),
    "nested.bib": lambda: "@article{k, title=" + "{" * 100_000 + "a" + "}" * 100_000 + "}",
}


def capped():
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_CAP, MEMORY_CAP))
    resource.setrlimit(resource.RLIMIT_CPU, (CPU_CAP, CPU_CAP))


def main():
    for name in sys.argv[1:] or CASES:
        with tempfile.TemporaryDirectory() as folder:
            os.environ |= {"RESEARCHWIKI_CACHE": f"{folder}/cache", "RESEARCHWIKI_OFFLINE": "1"}
            root, file, content = Workspace.init(f"{folder}/wiki").root, Path(folder, name), CASES[name]()
            file.write_bytes(content.encode() if isinstance(content, str) else content)
            del content  # a child's peak starts at its parent's size
            cost = researchwiki(root, "ingest", file, "--writer", "extractive", preexec_fn=capped)
            said = next((line for line in cost.output.splitlines() if "problem:" in line or "Error" in line), "")
            page = max(path.stat().st_size for path in root.glob("vault/**/*.md") if "raw" not in path.parts)
            print(
                f"{name:<18} exit {cost.exit_code:>2} {cost.cpu:6.1f} s CPU {cost.megabytes:5.0f} MB, "
                f"largest page {page / 1000:4.0f} kB  {said.rpartition(f'{name}: ')[2][:90]}",
                flush=True,
            )


if __name__ == "__main__":
    main()
