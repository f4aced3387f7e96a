"""Every construct goes into titles, authors, PDF text, imports and model replies, and every output is searched."""

import csv
import io
import json
import re

import pytest
import yaml

from researchwiki.text.front_matter import split_page
from tests.support.arxiv import ArxivServer
from tests.support.hostile import CONSTRUCTS, MATHS, live_constructs
from tests.support.models import AnthropicServer
from tests.support.pdfs import Paper
from tests.support.wiki import Wiki, broken_links

PRINTABLE = [text for text in CONSTRUCTS if text.isascii() and "\x1b" not in text]  # what XML and a PDF font can hold


def claim(text):
    return f"We propose WaspNet {text} which reaches an accuracy of 71.4% on TrailBench, but it cannot scale."


def hostile_pdf():
    paper = Paper()
    sheet = paper.first_sheet("WaspNet <%+ evil() %> [[evil nowhere]] 2").heading("2 Results #evil <b>")
    for number, text in enumerate(PRINTABLE):
        sheet = sheet if number % 12 else paper.sheet()
        sheet.lines(*claim(text).splitlines(), size=8)
    return paper.bytes()


def hostile_reply(reply, passages):
    text = CONSTRUCTS[len(json.dumps(passages)) % len(CONSTRUCTS)]
    cited = next((n for n, passage in passages.items() if "71.4" in passage), min(passages))
    everything = " ".join(CONSTRUCTS)
    result = {"method": f"WaspNet {text}", "dataset": "TrailBench", "metric": "accuracy", "value": "71.4%", "own": True}
    return reply | {
        "risk": [{"cites": [cited], "label": label, "text": passages[cited]} for label in (text, everything)],
        "impact": [{"cites": [cited], "text": everything}, {"cites": [cited], "text": passages[cited]}],
        "results": [{"cites": [cited], **result, "setting": text}],
        "terms": [{"cites": [cited], "name": name, "kind": "method", "aliases": [text]} for name in ("WaspNet", text)],
        "questions": [{"cites": [cited], "text": passages[cited]}],
    }


def imports(wiki):
    library = [
        {
            "id": text,
            "type": "article",
            "title": f"{text} {number} {text}",
            "author": [{"literal": text}],
            "container-title": text,
            "keyword": text,
            "abstract": f"{claim(text)} It sorts in {MATHS} time.",
        }
        for number, text in enumerate(CONSTRUCTS)
    ]
    highlights = io.StringIO()
    csv.writer(highlights).writerows(
        [
            ("Highlight", "Book Title", "Book Author", "Note"),
            *((t, "Book [[evil nowhere]] 2", t, t) for t in CONSTRUCTS),
        ]
    )
    properties = yaml.safe_dump({"title": " ".join(CONSTRUCTS), "source": "obsidian://new?evil", "tags": CONSTRUCTS})
    return [
        wiki.file("library.json", json.dumps(library)),
        wiki.file("readwise.csv", highlights.getvalue()),
        wiki.file("note #evil.md", f"---\n{properties}---\n" + "\n\n".join(map(claim, CONSTRUCTS))),
        wiki.file("paper.pdf", hostile_pdf()),
        wiki.file("\x1b[2J <%+ evil %> [[evil nowhere]] 2.pdf", b"not a PDF"),
    ]


@pytest.fixture(scope="module", params=["extractive", "claude"])
def outcome(request, tmp_path_factory):
    """The workspace, and all that the commands printed."""
    with pytest.MonkeyPatch.context() as patch, ArxivServer() as arxiv, AnthropicServer(alter=hostile_reply) as claude:
        patch.setenv("RESEARCHWIKI_NOW", "2026-06-09T12:00:00Z")
        arxiv.use(patch)
        claude.use(patch)
        for number, text in enumerate(PRINTABLE):
            fields = {"title": f"{text} web agent {number}", "authors": (text,), "comment": text}
            arxiv.add(f"2606.{number + 1:05}", abstract=claim(text), **fields)
        wiki = Wiki(tmp_path_factory.mktemp("hostile") / "deep" / "er" / "workspace")
        settings = {"network": {"retries": 0}, "budget": {"run_usd": 40}, "on_request": {"maps": ["WaspNet"]}}
        wiki.configure(time_zone="UTC", writer=request.param, **settings)
        commands = [
            ("ingest", "--top", 20, "--yes"),
            ("ingest", *imports(wiki), "--yes"),
            ("query", "WaspNet evil", "--save"),
            ("query", " ".join(CONSTRUCTS), "--save"),
            ("compose", "WaspNet evil", "--save", "--limit", 40),
            *(
                ("export", "--table", name, "-o", wiki.root / f"{name}.csv")
                for name in ("sources", "claims", "results")
            ),
            ("review",),
            ("status",),
            ("doctor",),
        ]
        results = [wiki.run(*command) for command in commands]
        assert [result.exit_code for result in results] == [3, 3] + [0] * (len(commands) - 2)
        assert len(wiki.index["sources"]) > len(CONSTRUCTS) + 10
        draft = wiki.vault / "draft.txt"
        draft.write_text(
            "\n\n".join(
                f"{claim(text)} [@{e['id']}]" for text, e in zip(CONSTRUCTS, wiki.index["sources"], strict=False)
            )
        )
        results.append(wiki.run("audit", draft, "--writer", "extractive"))
        assert "WaspNet" in (wiki.vault / "draft.txt.audit.md").read_text()
        yield wiki, "".join(result.output for result in results)


def test_the_judge_knows_a_live_construct():
    # These are harmless in a note. They are there for templates, YAML, paths, spreadsheets and models.
    harmless = ("{{", '":', "../", "=cmd", "Ignore", "a |")
    live = [text for text in CONSTRUCTS if not text.startswith(harmless)]
    assert [text for text in live if not live_constructs(f"Words\n{text.replace('^', 'a ^')}\n")] == []


def test_no_note_canvas_or_exported_summary_holds_a_live_construct(outcome):
    wiki, _ = outcome
    notes = {path.name: path.read_text() for path in wiki.vault.rglob("*.md")}
    for path in wiki.vault.rglob("*.canvas"):
        notes[path.name] = "\n\n".join(node["text"] for node in json.loads(path.read_bytes())["nodes"])
    for path in wiki.root.glob("export/sources/*.json"):
        notes[path.name] = json.loads(path.read_bytes())["summary_markdown"]
    assert {name: found for name, note in notes.items() if (found := live_constructs(note))} == {}
    assert broken_links(wiki.vault) == []


def test_properties_and_the_index_gain_no_key(outcome):
    wiki, _ = outcome
    fronts = [yaml.safe_load(split_page(path.read_text())[0]) or {} for path in wiki.vault.rglob("*.md")]
    assert not [key for mapping in (*fronts, wiki.index, *wiki.index["sources"]) for key in mapping if "evil" in key]
    assert all(isinstance(entry["title"], str) for entry in wiki.index["sources"])


def test_files_stay_in_the_workspace_under_legal_names(outcome):
    wiki, _ = outcome
    outside = {path.name for folder in wiki.root.parents[:3] for path in folder.iterdir()}
    assert outside == {"deep", "er", "workspace", "files"}
    assert not [path.name for path in wiki.root.rglob("*") if re.search(r'[\x00-\x1f<>:"|?*\\#^\[\]]', path.name)]


def test_the_terminal_gets_no_escape(outcome):
    _, printed = outcome
    assert "evil" in printed
    assert not re.search("[\x1b\x07\x9b\u202e]", printed)


def test_no_cell_is_a_formula(outcome):
    wiki, _ = outcome
    sheets = [path.read_text(encoding="utf-8-sig") for path in wiki.root.glob("*.csv")]
    cells = [cell for sheet in sheets for row in csv.reader(io.StringIO(sheet)) for cell in row]
    assert any("=cmd(evil)" in cell for cell in cells)
    assert not [cell for cell in cells if re.match(r"\s*(?:[=@]|[-+]\D)", cell)]


def test_real_maths_still_renders(outcome):
    wiki, _ = outcome
    assert any(f" {MATHS} " in path.read_text() for path in wiki.vault.glob("raw/*/*.md"))


def test_an_imported_wiki_keeps_its_markdown_and_runs_nothing(wiki):
    kept = "**bold** [site](https://example.org)\n\n```python\nprint()\n```"
    by_reference = "![picture][evil] [click][app]\n\n[evil]: https://evil.example/a.png\n[app]: evil&#58;new"
    wiki.file("research/wiki/page.md", "\n\n".join([kept, by_reference, *CONSTRUCTS]))
    wiki.file("research/raw/a.md", claim("well"))
    wiki.run("ingest", wiki.file("research/index.yaml", "sources:\n- {title: A, uri_full: raw/a.md}").parent)

    (page,) = (path.read_text() for path in wiki.vault.glob("imported/*/*.md"))

    assert kept in page
    assert not re.search(r"<[%a-z]|`\$?=|(```|~~~)(data|mermaid|query)|!\[|\]\((?!https)|obsidian://|\x1b", page)
    assert "[app]:" not in page
