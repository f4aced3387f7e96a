"""What an earlier release copied into a workspace gives way to today's defaults, unless the reader edited it."""

import json
import shutil

import pytest

from researchwiki.llm.prompts import load_prompts
from researchwiki.settings.packaged import DEFAULTS
from researchwiki.settings.released import RELEASED
from tests.release.freeze import HERE, defaults
from tests.support.models import AnthropicServer
from tests.support.wiki import Wiki, edit, paper_pdf

PROMPTS, TEMPLATE = "config/prompts.yaml", "templates/source.md.j2"


@pytest.fixture(params=["made by init", "a clone"])
def old(request, tmp_path):
    shutil.unpack_archive(HERE / "format-1.tar.gz", tmp_path / "old", filter="data")
    if request.param == "a clone":
        (tmp_path / "old/records/defaults.json").unlink()
        for path in (tmp_path / "old" / name for name in (PROMPTS, TEMPLATE)):
            path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    return tmp_path / "old"


def test_todays_defaults_are_pinned_so_that_a_later_release_knows_them():
    pinned = json.loads(RELEASED.read_text())
    unpinned = [name for name, found in defaults().items() if found not in pinned.get(name, ())]
    assert unpinned == [], "Run: python -m tests.release.freeze defaults"


def test_an_unedited_copy_gives_way_with_no_notice(old):
    assert load_prompts(old) == load_prompts(DEFAULTS)
    assert Wiki(old).workspace.build().notes == []
    assert all((old / name).read_bytes() == (DEFAULTS / name).read_bytes() for name in (PROMPTS, TEMPLATE))


def test_an_edited_copy_is_kept_and_works_with_a_notice_until_it_is_edited_again(old, monkeypatch):
    edit(old / PROMPTS, "system: |\n", "system: |\n    The reader builds robots.\n")
    edit(old / TEMPLATE, "### My notes", "Filed by me.\n\n### My notes")
    wiki = Wiki(old)

    with AnthropicServer() as claude:
        claude.use(monkeypatch)
        report = wiki.workspace.ingest(wiki.file("quill.pdf", paper_pdf("Quill")))

    assert (report.problems, "Filed by me." in wiki.page("quill").read_text()) == ([], True)
    assert all(words in claude.bodies[0]["system"] for words in ("builds robots", "takeaway"))
    assert load_prompts(old).write.user == load_prompts(DEFAULTS).write.user
    assert [note.split(" is kept")[0] for note in report.notes if "is kept" in note] == [
        f"Your edited `write.system` in {PROMPTS}",
        f"Your edited {TEMPLATE}",
    ]
    assert [finding.subject for finding in wiki.workspace.doctor().findings] == [PROMPTS, TEMPLATE]

    edit(old / PROMPTS, "robots", "boats")
    (old / TEMPLATE).unlink()
    assert wiki.workspace.build().notes == wiki.workspace.build().notes == []
    assert "boats" in load_prompts(old).write.system
