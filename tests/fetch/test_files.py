"""Notes, folders, bad files and research directories."""

import re
import subprocess
import sys

import pymupdf
import yaml

from researchwiki.vault.file_names import folded
from tests.support.wiki import broken_links, paper_pdf

TITLES = [
    "C++ vs. C#",
    "A/B: what?",
    "CON",
    "yes",
    "1e3",
    "word " * 79 + "words",
    "智能体的记忆",
    "Resume",
    "Résumé",
    "RESUME",
]


def test_each_title_is_kept_and_gets_its_own_legal_page(wiki):
    for number, title in enumerate(TITLES):
        note = wiki.file(f"{number}.md", f"---\ntitle: {title}\nauthor: Ada Example\n---\nThis is note {number}.")
    assert wiki.run("ingest", note.parent).exit_code == 0
    assert sorted(entry["title"] for entry in wiki.index["sources"]) == sorted(TITLES)
    names = {folded(entry["uri_source_page"].removeprefix("wiki/sources/")) for entry in wiki.index["sources"]}
    assert len(names) == len(TITLES)
    assert not [name for name in names if re.search(r'[<>:"/\\|?*]|^con\.', name) or len(name.encode()) > 255]
    assert not broken_links(wiki.vault)


def test_pdfs_whose_titles_differ_by_an_accent_are_two_works(wiki):
    wiki.workspace.ingest(
        [str(wiki.file(f"{n}.pdf", paper_pdf(title=f"{t} Agents"))) for n, t in enumerate(TITLES[7:9])]
    )
    assert wiki.index["total_sources"] == 2


def test_an_edited_note_is_the_same_source_and_its_namesake_is_another(wiki):
    wiki.file("b/idea.md", "Tides follow the moon.")
    for text in ("# Kettles\nThey sing.", "# Pots\nThey hum.", "# Kettles\nThey sing."):
        top = wiki.file("a/idea.md", text).parent.parent
        wiki.workspace.ingest([str(top)])
        entry = wiki.entry("kettles")
        assert entry["title"] in text and text[-5:] in (wiki.vault / entry["uri_full"]).read_text()
    paths = {entry["original_path"] for entry in wiki.index["sources"]}
    assert len(paths) == wiki.index["total_sources"] == 2 and all(path.endswith("/idea.md") for path in paths)
    assert not [name for name, data in wiki.files().items() if str(top).encode() in data]


def test_each_bad_file_is_named_with_its_cause_and_the_rest_goes_in(wiki):
    with pymupdf.open(stream=paper_pdf()) as pdf:
        locked = pdf.tobytes(encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw="x", owner_pw="y")
    causes = {
        "empty.pdf": (b"", "empty"),
        "cut.pdf": (paper_pdf()[:900], "truncated"),
        "locked.pdf": (locked, "password"),
        "page.pdf": ("<html>Sign in</html>", "HTML"),
        "binary.md": (b"\x89PNG\0\0\0", "not hold text"),
        "long.txt": ("word " * 3000, "limit of 2 pages"),
        "plain.srt": ("No time stamps.", "no subtitles"),
        "plain.ris": ("No entries.", "no BibTeX, RIS"),
    }
    for name, (content, _) in causes.items():
        wiki.file(name, content)
    wiki.file("package.json", '{"name": "not a library"}')
    wiki.configure(limits={"pages": 2})
    report = wiki.workspace.ingest([str(wiki.file("good.md", "Tides follow the moon.").parent)])
    said = {problem.source.rpartition("/")[2]: problem.message for problem in report.problems}
    assert said.keys() == causes.keys() and all(cause in said[name] for name, (_, cause) in causes.items())
    assert [source.title for source in report.added] == ["good"]


def test_a_folder_that_holds_the_workspace_does_not_give_our_own_files(wiki):
    wiki.file("a.md", "Tides follow the moon.")
    (wiki.vault / "mine.md").write_text("Kettles sing.")
    for _ in range(2):
        assert wiki.run("ingest", wiki.root.parent).exit_code == 0
    assert sorted(entry["title"] for entry in wiki.index["sources"]) == ["a", "mine"]


def test_notes_load_no_other_parser(wiki):
    script = (
        "import sys, researchwiki; researchwiki.Workspace.open(sys.argv[1]).ingest(sys.argv[2:]); print(*sys.modules)"
    )
    command = [sys.executable, "-c", script, wiki.root, wiki.file("a.md", "Tides follow the moon.")]
    loaded = subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()
    assert "markdown_it" in loaded and not {"pymupdf", "trafilatura", "bibtexparser", "requests"} & set(loaded)


def test_a_research_directory_is_imported_whole_and_left_untouched(wiki):
    wiki.file("secret.md", "Not part of it.")
    wiki.file("tea/raw/kettles.md", "We found that a thick base lowers the noise by 12%.")
    wiki.file("tea/wiki/concepts/noise.md", "See [[Vault/tea/wiki/overview|all]] and [[Vault/tea/raw/kettles|raw]].")
    wiki.file("tea/wiki/overview.md", "Tea is loud. <script>x</script>")
    sources = [
        {"title": "Kettles", "uri_full": "raw/kettles.md", "original_path": "/home/a/k.md", "summary": "It is 99%."},
        {"title": "Outside", "uri_full": "../secret.md", "summary": "Guesswork."},
    ]
    folder = wiki.file("tea/index.yaml", yaml.safe_dump({"sources": sources})).parent
    before = wiki.files(folder)
    for _ in range(2):
        wiki.workspace.ingest([str(folder)])
    assert wiki.files(folder) == before and wiki.index["total_sources"] == 2
    assert "unchecked\n> It is 99%." in wiki.page("kettles").read_text()
    assert (wiki.entry("outside")["summary"], wiki.entry("outside")["uri_full"]) == ("Unchecked: Guesswork.", None)
    pages = wiki.files("vault/imported").values()
    assert len(pages) == 2 and all(b"Unchecked" in page and b"<script" not in page for page in pages)
    assert not broken_links(wiki.vault)
