import json
import shutil
import subprocess

import pytest

from researchwiki.export.bibliography import Work, bibtex, csl_json
from researchwiki.export.entry import IndexEntry
from researchwiki.parse.library_export import read_export

ENTRIES = {
    "yao2022react": {
        "title": "ReAct: Synergizing Reasoning and Acting",
        "authors": ["Shunyu Yao", "Ludwig van der Berg", "Zoë Müller-Ōta", "Gemini Team"],
        "published_date": "2022-10-06",
        "publication": "arXiv",
        "arxiv_id": "2210.03629",
        "source_url": "https://arxiv.org/abs/2210.03629",
        "tags": ["agents", "to read"],
    },
    "Smith:2020_a": {
        "title": r"50% of R&D -- costs $5 #1 a_b \input{x} } ~ x^2 < y",
        "authors": ["Johnson and Johnson", "Plato"],
        "published_date": "2020-03",
        "publication": "Research & Practice",
        "doi": "10.1000/a_b(1)",
        "source_url": "https://example.org/a_b?q=1%202&r=~x",
    },
    "meeting": {
        "title": "深度学习",
        "published_date": "1999",
        "publication": "Workshop on Things",
        "arxiv_id": "cs/9901001",
    },
}
WORKS = [Work(key, IndexEntry(id=key, **fields)) for key, fields in ENTRIES.items()]
FORMATS = pytest.mark.parametrize(("write", "suffix"), [(bibtex, ".bib"), (csl_json, ".json")])


@FORMATS
def test_what_is_exported_is_read_back_the_same(write, suffix):
    read = [entry.metadata for entry in read_export(write(WORKS).encode(), suffix)]

    assert [work.citation_key for work in read] == list(ENTRIES)
    for work, (_, entry) in zip(read, WORKS, strict=True):
        fields = {"title", "authors", "published_date", "doi", "arxiv_id", "source_url", "tags"}
        assert work.model_dump(include=fields) == entry.model_dump(include=fields)
    assert [work.publication for work in read] == [None, "Research & Practice", "Workshop on Things"]


@FORMATS
@pytest.mark.skipif(not shutil.which("pandoc"), reason="pandoc is not installed")
def test_pandoc_cites_every_entry(write, suffix, tmp_path):
    library = tmp_path / f"library{suffix}"
    library.write_text(write(WORKS))
    command = ["pandoc", "--citeproc", "--fail-if-warnings", "--wrap=none", "-t", "plain", f"--bibliography={library}"]

    text = subprocess.run(command, input="[@yao2022react; @Smith:2020_a; @meeting]", capture_output=True, text=True)

    assert text.returncode == 0, text.stderr
    assert "Yao et al. 2022" in text.stdout
    assert "ReAct: Synergizing" in text.stdout
    assert r"\input{x}" in text.stdout.replace("\\Input", "\\input")


def test_an_entry_typed_with_the_wrong_types_is_still_cited():
    entry = IndexEntry(id="typed", title=1984, authors="George Orwell", published_date=1949, rank_score="high")
    (item,) = json.loads(csl_json([Work("k", entry)]))
    assert (item["title"], item["issued"]) == ("1984", {"date-parts": [[1949]]})
    assert item["author"] == [{"family": "Orwell", "given": "George"}]


@pytest.mark.parametrize(
    ("title", "written"),
    [
        (r"$\tau$-bench in $O(n^{2})$", r"$\tau$-bench in $O(n^{2})$"),
        (r"$\input{x}$", r"\$\textbackslash{}input\{x\}\$"),
        ("$^^5cinput$", r"\$\textasciicircum{}\textasciicircum{}5cinput\$"),
        ("From $5 to $9", r"From \$5 to \$9"),
    ],
)
def test_only_harmless_maths_stays_maths(title, written):
    assert f"title = {{{{{written}}}}}," in bibtex([Work("k", IndexEntry(id="k", title=title))])
