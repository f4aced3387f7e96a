"""A kind of source needs only its own class and a place in the registry."""

import sys
from types import SimpleNamespace

import pytest

from researchwiki.domain.document import Block, Document
from researchwiki.domain.source import Metadata
from researchwiki.fetch import registry
from researchwiki.fetch.arrival import Arrival
from researchwiki.fetch.local import TextFiles


class Memos(TextFiles):
    origin = "notebooklm"
    suffixes = (".memo",)
    formats = ("Memo",)

    def claims_address(self, url):
        return url.rpartition("/")[2] if "/memos/" in url else None

    def fetch_address(self, name, tools):
        text = self.parse(f"The memo {name} says that tides follow the moon.".encode(), ".memo", tools)
        url = f"http://127.0.0.1:9/memos/{name}"
        return Arrival(self.origin, url, Metadata(title=name, source_url=url), text)

    def read(self, data, suffix):
        return Document.assemble([Block(kind="paragraph", text=data.decode())], original=data, parser="memo/1")


@pytest.fixture(autouse=True)
def _with_memos(monkeypatch):
    monkeypatch.setitem(sys.modules, "researchwiki.fetch.kinds.memos", SimpleNamespace(Memos=Memos))
    monkeypatch.setattr(registry, "_KINDS", (*registry._KINDS, "memos:Memos"))
    registry.source_kinds.cache_clear()
    yield
    registry.source_kinds.cache_clear()


def test_its_files_are_read_by_name_from_a_folder_and_again(wiki):
    named = wiki.file("named.memo", "Tides follow the moon.")
    found = wiki.file("folder/found.MEMO", "A thick base lowers the noise.")
    assert wiki.run("ingest", named, found.parent).exit_code == 0
    assert {entry["title"]: entry["origin"] for entry in wiki.index["sources"]} == dict.fromkeys(
        ("named", "found"), Memos.origin
    )
    assert wiki.run("rewrite", "--reparse", "named").exit_code == 0
    assert "Memo" in wiki.run("ingest", wiki.file("other.xyz", "Text.")).output


def test_its_addresses_are_fetched_and_fetched_again(wiki):
    assert wiki.run("ingest", "http://127.0.0.1:9/memos/tides").exit_code == 0
    [original] = wiki.root.rglob("*.memo")
    original.unlink()
    for snapshot in wiki.vault.glob("raw/*/*.md"):
        snapshot.unlink()
    wiki.run("doctor", "--fetch")
    assert original.exists()
