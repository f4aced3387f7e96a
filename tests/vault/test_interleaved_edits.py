"""A seeded mix of all that happens to a wiki, with the three promises checked after each step.

For a long run: RESEARCHWIKI_TEST_STEPS=2000 pytest tests/vault/test_interleaved_edits.py
RESEARCHWIKI_TEST_SEED names the first seed. A failure prints the steps that led to it.
"""

import json
import os
import random
import re
import shutil
from collections import Counter
from contextlib import suppress
from datetime import UTC, datetime, timedelta

import pytest
from starlette.testclient import TestClient

from researchwiki.agents.mcp_tools import AgentTools
from researchwiki.errors import PaperNotFound
from researchwiki.serve.app import create_app
from tests.support.vault_tools import LINTER_RULES, freshly_built, lint, note, pages_of, put_back, said, with_result
from tests.support.wiki import Wiki, broken_links

STEPS = int(os.environ.get("RESEARCHWIKI_TEST_STEPS", "40"))
FIRST_SEED = int(os.environ.get("RESEARCHWIKI_TEST_SEED", "0"))
STEPS_PER_SEED = 40

PUBLIC, PRIVATE = ("LanternNet", "MarrowNet", "NettleNet"), ("HushedNet", "VeiledNet")
# The reader's words say where they were typed: on a page, into a line of ours, in a snapshot or in the index.
READERS_WORD = re.compile(r"(?:mine|reworded|margin|typed)\d+x")
NEVER_SHARED = re.compile(r"(?:mine|reworded|secret)\d+x|hushednet|veilednet", re.IGNORECASE)
ZONES = ("UTC", "Pacific/Honolulu", "Asia/Tokyo")


def files_under(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


class Life:
    """One reader with two computers, at one of which they sit."""

    def __init__(self, folder, chance, model, monkeypatch):
        self.folder, self.chance, self.model, self.monkeypatch = folder, chance, model, monkeypatch
        self.now, self.count = datetime(2026, 6, 9, 12, tzinfo=UTC), 0
        self.words, self.backups, self.servers = set(), [], {}
        self.fresh = self.fresh_from = None
        self.tick()
        self.computers = [self.sit_at(folder / name) for name in ("laptop", "desktop")]
        self.wiki = self.computers[-1]
        self.wiki.configure(time_zone="UTC", network={"retries": 0})
        self.wiki.workspace.ingest([self.public_note(name) for name in PUBLIC[:2]], writer="claude")

    def sit_at(self, computer):
        self.monkeypatch.setenv("RESEARCHWIKI_CACHE", str(computer / "cache"))
        return Wiki(computer / "workspace")

    def tick(self, minutes=1):
        self.now += timedelta(minutes=minutes)
        self.monkeypatch.setenv("RESEARCHWIKI_NOW", self.now.isoformat())

    def numbered(self, kind):
        self.count += 1
        return f"{kind}{self.count}x"

    def word(self, kind="mine"):
        self.words.add(word := self.numbered(kind))
        return word

    def note_file(self, name, more=""):
        path = self.folder / "notes" / f"{name}.md"
        path.parent.mkdir(exist_ok=True)
        path.write_text(note(name, f"{self.chance.uniform(60, 99):.2f}", more))
        return path

    def public_note(self, name=None):
        return self.note_file(name or self.chance.choice(PUBLIC))

    def page(self):
        return self.chance.choice([page for page in pages_of(self.wiki.vault) if page.suffix == ".md"])

    def source_ids(self):
        return sorted(path.stem for path in self.wiki.root.glob("records/sources/*/*.json"))

    def change_line(self, file, change, fits=str.strip):
        front, rule, body = file.read_text().partition("\n---\n")
        lines = (body if rule else front).split("\n")
        if places := [number for number, line in enumerate(lines) if fits(line)]:
            number = self.chance.choice(places)
            lines[number] = change(lines[number])
            file.write_text((front + rule if rule else "") + "\n".join(lines))
            return file.name, lines[number]
        return None

    # What the reader and their tools do.

    def add_paragraph(self):
        return self.change_line(self.page(), lambda _: f"\n{self.word()}\n", lambda line: not line)

    def add_bullet(self):
        return self.change_line(self.page(), lambda line: f"{line}\n- {self.word()}", lambda line: line[:2] == "- ")

    def reword(self):
        return self.change_line(self.page(), lambda line: f"{line} {self.word('reworded')}")

    def add_property(self):
        page = self.page()
        page.write_text(page.read_text().replace("---\n", f"---\n{self.word()}: 1\n", 1))
        return page.name

    def type_in_snapshot(self):
        uris = [self.wiki.vault / entry["uri_full"] for entry in self.wiki.index["sources"]]
        if snapshots := [path for path in uris if path.exists()]:
            self.change_line(self.chance.choice(snapshots), lambda _: f"\n{self.word('margin')}\n", lambda at: not at)

    def edit_index(self):
        index = self.wiki.root / "index.yaml"
        lines = index.read_text().split("\n")
        if places := [number for number, line in enumerate(lines) if line.startswith("  origin:")]:
            form = self.chance.choice(["  # {}", "  {}: 1"])
            lines.insert(self.chance.choice(places), form.format(self.word("typed")))
            index.write_text("\n".join(lines))

    def reformat(self):
        rules = self.chance.sample(sorted(LINTER_RULES), 3)
        lint(self.wiki.vault, *rules)
        return rules

    def rename(self):
        page = self.page()
        return page.name, page.rename(self.wiki.vault / f"{self.numbered('Moved ')}.md").name

    def back_up(self):
        self.backups.append(shutil.copytree(self.wiki.vault, self.folder / self.numbered("backup")))

    def restore(self):
        """What was typed into the vault since the backup goes with the restore, and what was there comes back."""
        if not self.backups:
            return self.back_up()
        put_back(backup := self.chance.choice(self.backups), self.wiki.vault)
        self.words = set(self.words_found())
        return backup.name

    def sync(self):
        """Copies only what changed, and goes over to the other computer."""
        here, there = self.wiki, next(wiki for wiki in self.computers if wiki is not self.wiki)
        ours, theirs = files_under(here.root), files_under(there.root)
        for path in theirs.keys() - ours.keys():
            (there.root / path).unlink()
        for path, data in ours.items():
            if theirs.get(path) != data:
                (there.root / path).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy2(here.root / path, there.root / path)
        self.monkeypatch.setenv("RESEARCHWIKI_CACHE", str(there.root.parent / "cache"))
        self.wiki = there

    def lose_cache(self):
        shutil.rmtree(self.wiki.root.parent / "cache", ignore_errors=True)

    def change_clock(self):
        self.tick(minutes := self.chance.choice([-1500, -90, 1500, 45_000]))
        self.wiki.configure(time_zone=(zone := self.chance.choice(ZONES)), network={"retries": 0})
        return minutes, zone

    def ingest_without_the_drive(self):
        drive = self.wiki.vault.rename(self.folder / self.numbered("drive"))
        self.wiki.workspace.ingest(file := self.public_note(), writer="extractive")
        put_back(drive, self.wiki.vault)
        return file.name

    # Runs, after which the pages must be up to date.

    def build(self):
        self.wiki.workspace.build()

    def ingest(self):
        writer = self.chance.choice(["extractive", "claude"])
        self.wiki.workspace.ingest(file := self.public_note(), writer=writer)
        return file.name, writer

    def ingest_private(self):
        file = self.note_file(self.chance.choice(PRIVATE), f"It is funded by {self.numbered('secret')}.")
        self.wiki.workspace.ingest(file, private=True, writer=self.chance.choice(["extractive", "claude"]))
        return file.name

    def ingest_folder(self):
        self.wiki.workspace.ingest(self.folder / "notes", writer="claude")
        self.wiki.workspace.build()

    def rewrite(self):
        self.wiki.workspace.rewrite(self.source_ids(), writer=self.chance.choice(["extractive", "claude"]))
        self.wiki.workspace.build()

    def remove(self):
        if not (ids := self.source_ids()):
            return self.ingest()
        return self.wiki.workspace.remove(self.chance.choice(ids)).removed

    def ask(self):
        self.wiki.workspace.query("Which web agent is funded, and what is its accuracy on TrailBench?", writer="claude")

    # The promises.

    def words_found(self):
        files = [*self.wiki.vault.rglob("*.md"), self.wiki.root / "index.yaml"]
        return Counter(word for file in files for word in READERS_WORD.findall(file.read_text()))

    def check_words(self):
        found = self.words_found()
        assert self.words - found.keys() == set(), "words were lost"
        assert [word for word, times in found.items() if times > 1 and "typed" not in word] == [], "words were doubled"

    def check_privacy(self):
        left = {
            "the export": b"".join(files_under(self.wiki.root / "export").values()).decode(),
            "the model": b"".join(request.body for request in self.model.requests).decode(),
            "MCP": json.dumps(list(self.mcp_answers())),
            "the API": "".join(self.api_answers()),
        }
        self.model.requests.clear()
        assert "sources" in left["the export"]
        for way, text in left.items():
            assert not (found := NEVER_SHARED.search(text)), f"{way} got {text[: found.end() + 80][-300:]}"

    def mcp_answers(self):
        tools = AgentTools(self.wiki.root)
        yield tools.search(f"funded web agent {' '.join(sorted(self.words)[-8:])}", "full")["untrusted"]["items"]
        for source_id in self.chance.sample(ids := self.source_ids(), min(len(ids), 2)):
            with suppress(PaperNotFound):
                yield tools.read_source(source_id, self.chance.choice(["summary", "wiki", "full"]))

    def api_answers(self):
        if self.wiki.root not in self.servers:  # each computer's server stays up
            self.servers[self.wiki.root] = TestClient(create_app(self.wiki.root), base_url="http://127.0.0.1")
        client = self.servers[self.wiki.root]
        for path in ("/search?q=funded+web+agent", self.chance.choice(["/sources", "/concepts", "/runs"])):
            response = client.get(path)
            assert response.status_code == 200, response.text
            yield response.text

    def check_generated_text(self):
        records = {
            path: data for path, data in files_under(self.wiki.root / "records").items() if "bases" not in path.parts
        }
        found = said(self.wiki.vault)
        inputs = (
            records,
            list(found),
            sorted(self.wiki.vault.glob("archive/*")),
            (self.wiki.root / "config/settings.yaml").read_text(),
        )
        if inputs != self.fresh_from:
            self.fresh, self.fresh_from = freshly_built(self.wiki.root, self.folder / "fresh"), inputs
        assert found.keys() == self.fresh.keys()
        for path, (properties, lines) in found.items():
            fresh_properties, fresh_lines = self.fresh[path]
            assert {k: v for k, v in properties.items() if not READERS_WORD.match(k)} == fresh_properties, path
            ours = Counter(line for line in lines if not READERS_WORD.search(line))
            stale, lacking = ours - Counter(fresh_lines), Counter(fresh_lines) - ours
            # A heading stays over the reader's text, and a line that they reworded stands in for ours.
            has_their_text = ours.total() < len(lines)
            assert [line for line in stale if not (line[0] == "#" and has_their_text)] == [], f"stale on {path}"
            assert lacking.total() <= sum("reworded" in line for line in lines), f"{path} lacks {lacking}"
            assert has_their_text or lines == fresh_lines, f"{path} is out of order"

    def check_links(self):
        """But for those in a line that the reader reworded, or in a heading that stays over their text."""
        vault = self.wiki.vault
        lines = [(page.name, line) for page in pages_of(vault) for line in page.read_text().split("\n")]
        theirs = [(name, line) for name, line in lines if "reworded" in line or line.startswith("#")]
        # A snapshot that was archived and then added again is there twice, with the same blocks.
        twice = {path.stem for path in vault.glob("raw/*/*.md") if (vault / "archive" / path.name).exists()}
        for page, target, _ in broken_links(vault):
            assert target in twice or any(name == page and f"[[{target}" in line for name, line in theirs)


EDITS = [Life.add_paragraph, Life.add_bullet, Life.reword, Life.add_property, Life.type_in_snapshot, Life.edit_index]
EVENTS = [Life.reformat, Life.rename, Life.back_up, Life.restore, Life.sync, Life.lose_cache, Life.change_clock]
RUNS = [Life.build, Life.ingest, Life.ingest, Life.ingest_private, Life.ingest_folder, Life.rewrite, *[Life.remove] * 2]
ALL = [*EDITS, *EDITS[:3], *EVENTS, Life.restore, Life.sync, Life.ingest_without_the_drive, Life.ask, *RUNS]


@pytest.mark.parametrize("seed", range(FIRST_SEED, FIRST_SEED + max(STEPS // STEPS_PER_SEED, 1)))
def test_nothing_is_lost_leaked_or_left_stale(tmp_path, monkeypatch, claude, seed):
    chance = random.Random(seed)
    claude.alter = with_result
    life = Life(tmp_path, chance, claude, monkeypatch)
    # Each kind of step comes at least once.
    steps = chance.sample([*ALL, *chance.choices(ALL, k=STEPS_PER_SEED - len(ALL) - 1)], STEPS_PER_SEED - 1)
    for step in [*steps, Life.build]:
        life.tick()
        print(step.__name__, end=" ")
        print(step(life) or "")
        life.check_words()
        life.check_privacy()
        if step in RUNS:
            life.check_generated_text()
            life.check_links()
    assert life.wiki.workspace.build().written == []


@pytest.mark.parametrize("seed", range(FIRST_SEED, FIRST_SEED + max(STEPS // STEPS_PER_SEED, 1)))
def test_nor_in_standard_markdown(tmp_path, monkeypatch, claude, seed):
    chance = random.Random(seed)
    claude.alter = with_result
    life = Life(tmp_path, chance, claude, monkeypatch)

    def use(links):
        life.wiki.configure(time_zone="UTC", network={"retries": 0}, links=links)

    for step in [
        Life.build,
        *chance.sample([step for step in ALL if step is not Life.change_clock], 20),
    ]:
        life.tick()
        use(links := "markdown" if chance.random() < 0.85 else "obsidian")
        print(links, step.__name__, step(life) or "")
        life.check_words()
    life.check_privacy()
    use("obsidian")
    life.build()
    life.check_words()
    life.check_generated_text()
    life.check_links()
