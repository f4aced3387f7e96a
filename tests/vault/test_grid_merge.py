import shutil
from random import Random

import pytest

from researchwiki.vault.merge.grid_merge import merge_body_with_grid
from tests.support.wiki import edit


def page(*rows):
    lines = [f"| {' | '.join(row)} |" for row in rows]
    return "\n".join(["", lines[0], "|" + "---|" * len(rows[0]), *lines[1:], "", "### My notes", ""])


def ours(papers="AB", columns="xy", edition=""):
    rows = ([f"[[{p}]]", *(f"{p}{c}{edition} [[{p}-v1#^{c}\\|¶]]" for c in columns)] for p in papers)
    return page(["Paper", *columns], *rows)


def merged(theirs, *renderings):
    for base, new in zip((ours(), *renderings), renderings, strict=False):
        theirs = merge_body_with_grid(base, theirs, new).text
    return theirs


def fixed(text):
    return text.replace("Ax [[A-v1#^x\\|¶]]", "mine").replace("Ax2 [[A-v1#^x\\|¶]]", "mine")


@pytest.mark.parametrize("new", [ours(), ours(columns="xyz"), ours("ABC", "xz"), ours(edition="2"), ours("A", "x")])
def test_a_corrected_cell_stays_while_all_else_changes(new):
    assert merged(fixed(ours()), new) == fixed(new)


def test_a_cleared_cell_stays_empty():
    def cleared(text):
        return fixed(text).replace("mine", "")

    assert merged(cleared(ours()), ours(columns="xyz", edition="2")) == cleared(ours(columns="xyz", edition="2"))


def test_a_table_that_obsidian_padded_is_not_edited():
    padded = ours().replace(" | ", "     | ").replace("|---|---|---|", "| ----- | :--- | ---: |")
    assert merged(padded, ours()) == padded
    new = ours(columns="xyz", edition="2")
    assert merged(padded, new) == new.replace("|---|---|---|---|", "|-----|:---|---:|---|")


def test_the_readers_order_headings_and_own_rows_and_columns_stay():
    def cell(paper, column, edition=""):
        return f"{paper}{column}{edition} [[{paper}-v1#^{column}\\|¶]]"

    theirs = page(
        ["Paper", "Why?", "Verdict", "x"],
        ["My favourite", cell("B", "y"), "good", cell("B", "x")],
        ["Ours", "", "best", "new"],
        ["[[A]]", cell("A", "y"), "", cell("A", "x")],
    )
    assert merged(theirs, ours("ABC", "xyz", "2")) == page(
        ["Paper", "Why?", "Verdict", "x", "z"],
        ["My favourite", cell("B", "y", 2), "good", cell("B", "x", 2), cell("B", "z", 2)],
        ["Ours", "", "best", "new", ""],
        *([f"[[{p}]]", cell(p, "y", 2), "", cell(p, "x", 2), cell(p, "z", 2)] for p in "AC"),
    )


def test_what_the_reader_deleted_stays_out():
    assert merged(ours("B", "y"), ours("ABC", "xyz"), ours("ABC", "xyz", "2")) == ours("BC", "yz", "2")
    assert merged("\n### My notes\n", ours("ABC")) == "\n### My notes\n"


@pytest.mark.parametrize("without", [ours("B"), ours(columns="y")])
def test_a_row_or_column_that_goes_leaves_the_readers_words_and_may_come_back(without):
    between = merged(fixed(ours()), without)
    assert ("mine" in between, "Ax" in between, between.count("¶")) == (True, False, without.count("¶"))
    assert merged(fixed(ours()), without, without, ours()) == fixed(ours())


@pytest.mark.parametrize(("typed", "kept"), [("a | b", "a \\| b"), ("[[Note|it]]", "[[Note\\|it]]")])
def test_a_typed_pipe_stays_in_its_cell(typed, kept):
    new = ours(columns="xyz")
    assert merged(fixed(ours()).replace("mine", typed), new) == fixed(new).replace("mine", kept)


def test_remarks_and_other_tables_stay_where_they_are():
    def remarked(text):
        own = "| Paper | Mine |\n|---|---|\n| [[A]] | 1 |\n"
        return f"{own}\nAbove.\n" + text.replace("| [[B]]", "\nBetween.\n\n| [[B]]") + f"Below.\n\n{own}"

    assert merged(remarked(ours()), ours("ABC", "xyz")) == remarked(ours("ABC", "xyz"))


@pytest.mark.parametrize("seed", range(30))
def test_no_word_of_the_readers_is_lost_and_no_stale_cell_of_ours_stays(seed):
    random, base, theirs, words = Random(seed), ours(), ours(), []
    for step in range(12):
        lines = theirs.split("\n")
        at = random.choice([at for at, line in enumerate(lines) if line.startswith("| ")][1:])
        cells = lines[at][2:-2].split(" | ")
        if not (cells[column := random.randrange(1, len(cells))]).startswith("word"):
            cells[column] = f"word{step}."
            words.append(cells[column])
        lines[at] = f"| {' | '.join(cells)} |"
        new = ours(random.sample("ABCDE", 3), random.sample("wxyz", 2), f"e{step}e")
        base, theirs = new, merge_body_with_grid(base, "\n".join(lines), new).text
        assert all(theirs.count(word) == 1 for word in words)
        assert theirs.count("¶") == theirs.count(f"e{step}e")
        assert len({line.replace("\\|", "").count("|") for line in theirs.split("\n") if line[:1] == "|"}) == 1


def test_an_older_copy_of_the_page_gains_what_it_lacks_and_keeps_its_edit(wiki, tmp_path):
    for name in ("Alder", "Birch"):
        wiki.workspace.ingest([wiki.file(f"{name}.md", f"# {name}\n\nThe {name} grows by rivers. Its bark is pale.")])
    file = wiki.vault / wiki.workspace.table("Trees", ["Where does it grow?"]).page
    older = shutil.copy(file, tmp_path)
    wiki.workspace.table("Trees", ["What bark?"])
    now = file.read_text()
    shutil.copy(older, file)
    edit(file, "Alder grows by rivers", "Alder grows in bogs")
    wiki.workspace.build()
    assert file.read_text() == now.replace("Alder grows by rivers", "Alder grows in bogs")
