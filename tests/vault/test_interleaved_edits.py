"""Seeded mixes of a reader's edits and our runs."""

import random
import shutil

import pytest

from researchwiki.store.layout import workspace_cache
from tests.support.wiki import broken_links

NOTE = """# {name}

We propose {name}, a web agent that checks each click with a process reward model (PRM).

## Results
{name} reaches an accuracy of {score}% on TrailBench, against 58.9% for plain retry.

## Limitations
A limitation of {name} is that it cannot undo a payment once the form has been sent.
"""


class Reader:
    def __init__(self, wiki, chance):
        self.wiki, self.chance = wiki, chance
        self.words, self.scores = [], {}

    def word(self):
        self.words.append(f"mine{len(self.words)}x")
        return self.words[-1]

    def page(self):
        return self.chance.choice(sorted(p for p in self.wiki.vault.rglob("*.md") if "raw" not in p.parts))

    def change_line(self, change, fits=bool):
        page = self.page()
        front, rule, body = page.read_text().partition("\n---\n")
        lines = body.split("\n")
        if places := [number for number, line in enumerate(lines) if fits(line)]:
            number = self.chance.choice(places)
            lines[number] = change(lines[number])
            page.write_text(front + rule + "\n".join(lines))

    def add_paragraph(self):
        self.change_line(lambda _: f"\n{self.word()}\n", lambda line: not line)

    def add_bullet(self):
        self.change_line(lambda line: f"{line}\n- {self.word()}", lambda line: line.startswith("- "))

    def reword(self):
        self.change_line(lambda line: f"{line} {self.word()}")

    def add_property(self):
        page = self.page()
        page.write_text(page.read_text().replace("---\n", f"---\n{self.word()}: 1\n", 1))

    def move(self):
        self.page().rename(self.wiki.vault / f"Moved {self.chance.randrange(10**9)}.md")

    def lose_cache(self):
        shutil.rmtree(workspace_cache(self.wiki.root), ignore_errors=True)

    def ingest(self):
        name = self.chance.choice(["LanternNet", "MarrowNet", "NettleNet"])
        self.scores[name] = f"{self.chance.uniform(60, 99):.2f}"
        self.wiki.workspace.ingest(self.wiki.file(f"{name}.md", NOTE.format(name=name, score=self.scores[name])))

    def rewrite(self):
        self.wiki.workspace.rewrite(list(self.scores))


@pytest.mark.parametrize("seed", range(6))
def test_no_word_of_the_readers_is_lost_or_doubled(wiki, seed):
    reader = Reader(wiki, random.Random(seed))
    edits = [reader.add_paragraph, reader.add_bullet, reader.reword, reader.add_property, reader.move]
    reader.ingest()
    for step in reader.chance.choices([*edits * 2, *[reader.ingest] * 3, reader.rewrite, reader.lose_cache], k=40):
        step()

    wiki.workspace.build()

    notes = "".join(path.read_text() for path in wiki.vault.rglob("*.md"))
    assert {word: notes.count(word) for word in reader.words} == dict.fromkeys(reader.words, 1)
    assert all(f"{score}%" in notes for score in reader.scores.values())
    assert (broken_links(wiki.vault), wiki.workspace.build().written) == ([], [])
