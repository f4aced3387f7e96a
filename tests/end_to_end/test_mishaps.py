"""What a laptop that sleeps, syncs and fills up does to a workspace."""

import errno
import os
import shutil
import subprocess
import sys
import unicodedata

import pytest

from researchwiki.build.writing import writing
from researchwiki.store.layout import workspace_cache
from researchwiki.store.scaffold import LOCK_FILE
from tests.support.wiki import Wiki, broken_links, edit, paper_pdf

NOTE = "# Frost\n\nWe map frost in small orchards with cheap sensors and a simple model.\n"
TEXT_SUFFIXES = (".md", ".json", ".jsonl", ".yaml", ".j2", ".base", ".canvas")


def add_note(wiki):
    return wiki.run("ingest", wiki.file("frost.md", NOTE))


def git(folder, *arguments):
    subprocess.run(["git", "-c", "user.name=A", "-c", "user.email=a@example.org", *arguments], cwd=folder, check=True)


@pytest.mark.parametrize("code", [errno.ENOSPC, errno.EROFS, errno.EACCES])
def test_a_vault_that_takes_no_write_is_named_and_the_next_run_finishes(demo, monkeypatch, code):
    before, replace = demo.files("vault"), os.replace

    def refuse(staged, path):
        if str(demo.vault) in str(path):
            raise OSError(code, os.strerror(code), str(staged), None, str(path))
        replace(staged, path)

    with monkeypatch.context() as patch:
        patch.setattr(os, "replace", refuse)
        result = add_note(demo)

    assert (result.exit_code, demo.files("vault")) == (1, before)
    assert all(part in result.stderr for part in (os.strerror(code), str(demo.vault), "hint:"))
    assert "rwtmp" not in result.stderr
    assert (add_note(demo).exit_code, demo.page("frost").exists(), demo.workspace.doctor().findings) == (0, True, [])


def test_a_second_writer_is_turned_away_and_a_reader_is_not(demo):
    with writing(demo.root):
        command = [sys.executable, "-m", "researchwiki", "-w", demo.root]
        writer = subprocess.run([*command, "build"], capture_output=True, text=True, check=False)
        assert (writer.returncode, "Another researchwiki command" in writer.stderr) == (1, True)
        assert (demo.run("status").exit_code, demo.run("query", "memory").exit_code) == (0, 0)
    assert demo.run("build").exit_code == 0


def test_a_lock_file_left_by_a_dead_process_stops_nothing(demo):
    (demo.root / LOCK_FILE).write_text("4242\n")
    assert add_note(demo).exit_code == 0


@pytest.mark.parametrize("spared_bytes", [0, 100, 8192])
@pytest.mark.parametrize("command", [("build",), ("status",), ("query", "memory")])
def test_a_corrupt_cache_heals(demo, spared_bytes, command):
    demo.run("build")
    expected, before = demo.run(*command).stdout, demo.files()
    for path in workspace_cache(demo.root).rglob("*.*"):
        data = path.read_bytes()
        path.write_bytes(data[:spared_bytes] + b"\xa5" * (len(data) - spared_bytes))

    result = demo.run(*command)

    assert (result.exit_code, result.stdout, demo.files()) == (0, expected, before)


@pytest.mark.parametrize("pattern", ["written/*/waymark*", "sources/*/waymark*", "bases/pages/*/waymark*", "runs/*/*"])
@pytest.mark.parametrize("kept", [0, 0.5])
def test_a_half_synced_file_is_named_and_never_overwritten(demo, pattern, kept):
    path, page = next(demo.root.glob(f"records/{pattern}")), demo.page("waymark")
    edit(page, "rating:", "rating: 4")
    whole, text = path.read_bytes(), page.read_text()
    half = whole[: int(len(whole) * kept)]
    path.write_bytes(half)

    result = add_note(demo)

    assert (result.exit_code in (1, 3), path.name in result.output) == (True, True)
    assert (path.read_bytes(), page.read_text()) == (half, text)
    path.write_bytes(whole)
    assert (add_note(demo).exit_code, demo.workspace.doctor().findings) == (0, [])


def test_a_record_that_arrives_before_its_source_does_not_cost_the_page(demo):
    page = demo.page("waymark")
    next(demo.root.glob("records/sources/*/waymark*")).unlink()
    result = demo.run("build")
    assert (result.exit_code, "Let the sync finish" in result.stderr, page.exists()) == (1, True, True)


@pytest.mark.parametrize(
    ("slip", "cause"),
    [("sources: [\n-", "not valid YAML"), ("<<<<<<< HEAD\na: 1\n=======\na: 2\n>>>>>>> b\nsources:\n-", "conflict")],
)
def test_an_index_that_cannot_be_read_is_explained_and_left_as_it_is(demo, slip, cause):
    edit(demo.root / "index.yaml", "sources:\n-", slip)
    before = (demo.root / "index.yaml").read_bytes(), demo.files("records/sources"), demo.files("export")
    result = add_note(demo)
    assert (result.exit_code, cause in result.stderr, "line " in result.stderr) == (1, True, True)
    assert ((demo.root / "index.yaml").read_bytes(), demo.files("records/sources"), demo.files("export")) == before


def test_a_moved_workspace_builds_to_the_same_bytes_and_holds_no_path_of_its_own(demo, tmp_path):
    add_note(demo)
    before = demo.files()
    moved = Wiki(demo.root.rename(tmp_path / "Meine Bücher (neu)"))
    assert (moved.files(), moved.workspace.doctor().findings) == (before, [])
    assert not [name for name, content in before.items() if str(demo.root).encode() in content]


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
@pytest.mark.parametrize("line_ends", ["false", "true"])
def test_a_git_clone_keeps_its_pages_and_goes_on(demo, tmp_path, line_ends):
    edit(demo.page("waymark"), "### My notes\n", "### My notes\nAsk Bo.\n")
    for arguments in (("init", "-q"), ("add", "-A"), ("commit", "-qm", "Wiki")):
        git(demo.root, *arguments)
    git(tmp_path, "-c", f"core.autocrlf={line_ends}", "clone", "-q", demo.root, "clone")
    cloned = {path: path.read_bytes() for path in tmp_path.glob("clone/vault/**/*.md")}

    clone = Wiki(tmp_path / "clone")

    assert {path: path.read_bytes() for path in cloned} == cloned
    assert (add_note(clone).exit_code, add_note(demo).exit_code, clone.run("doctor").exit_code) == (0, 0, 0)
    pages = {name: content.replace(b"\r\n", b"\n") for name, content in clone.files("vault/wiki").items()}
    assert (pages, clone.index) == (demo.files("vault/wiki"), demo.index)
    assert clone.workspace.query("episodic memory").results[0].id.startswith("waymark")


def test_crlf_in_every_file_is_no_edit(demo):
    for path in demo.root.rglob("*"):
        if path.suffix in TEXT_SUFFIXES:
            path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    assert (demo.workspace.doctor().findings, demo.workspace.build().written) == ([], [])
    assert demo.workspace.remove(demo.entry("waymark")["id"]).archived == []


def test_decomposed_file_names_are_the_same_pages(wiki):
    title = "Señal: Über Agenten 한국어"
    wiki.run("ingest", wiki.file("a.md", f"# {title}\n\n{NOTE[9:]}"), wiki.file("b.pdf", paper_pdf()))
    page = wiki.page("senal")
    decomposed = page.rename(page.with_name(unicodedata.normalize("NFD", page.name)))

    wiki.run("ingest", wiki.file("a.md", f"# {title}\n\nWe chart hail in large vineyards with radar.\n"))

    assert "hail" in decomposed.read_text()
    assert len(list(page.parent.iterdir())) == 2
    assert (broken_links(wiki.vault), wiki.workspace.doctor().findings) == ([], [])
