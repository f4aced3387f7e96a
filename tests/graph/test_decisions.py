import json

import pytest

from tests.support.linking import add, concept_pages, concepts
from tests.support.wiki import edit


@pytest.fixture
def linked(wiki):
    add(wiki, "alder", "undo log", "rollback", "beam search|BS")
    add(wiki, "birch", "undo log", "rollback", "BS")
    return wiki


def decide(wiki, *arguments):
    result = wiki.run("concept", *arguments)
    assert result.exit_code == 0, result.output
    return result


def test_a_merge_lasts_archives_the_readers_words_and_can_be_taken_back(linked):
    edit(linked.vault / "wiki/concepts/Rollback.md", "### My notes\n", "### My notes\nMine.\n")
    decide(linked, "merge", "Undo logs", "rollback")
    add(linked, "cedar", "rollback")

    assert concept_pages(linked) == ["Beam search", "Undo log"]
    assert concepts(linked)["Undo log"] == ["alder", "birch", "cedar"]
    assert "Mine." in (linked.vault / "archive" / "Rollback.md").read_text()
    assert json.loads(decide(linked, "list", "--json").stdout)["decisions"] == ["merge rollback into undo log"]

    decide(linked, "undo")
    assert concepts(linked)["Undo log"] == ["alder", "birch"]
    assert concepts(linked)["Rollback"] == ["alder", "birch", "cedar"]


def test_a_rename_moves_the_page_and_its_links_and_keeps_the_old_name_as_an_alias(linked):
    edit(linked.vault / "wiki/concepts/Undo log.md", "### My notes\n", "### My notes\nMine.\n")
    decide(linked, "rename", "undo log", "Journal")

    text = (linked.vault / "wiki/concepts/Journal.md").read_text()
    assert "Mine." in text
    assert "aliases: [undo log]" in text
    assert "[[Journal|undo log]]" in linked.page("alder").read_text()
    decide(linked, "ban", "journal")
    assert "Journal" not in concepts(linked)


def test_a_ban_covers_aliases_and_later_papers(linked):
    decide(linked, "ban", "BS")
    add(linked, "cedar", "BS")
    assert concept_pages(linked) == ["Rollback", "Undo log"]


def test_an_alias_can_be_split_off(linked):
    add(linked, "cedar", "BS")
    add(linked, "dogwood", "beam search")
    decide(linked, "split", "beam search", "BS")
    assert (concepts(linked)["Beam search"], concepts(linked)["BS"]) == (["alder", "dogwood"], ["birch", "cedar"])


def test_one_name_can_be_split_by_source(linked):
    add(linked, "cedar", "rollback")
    add(linked, "dogwood", "rollback")
    decide(linked, "split", "rollback", "Tax rollback", "--source", "cedar", "--source", "dogwood")
    assert (concepts(linked)["Rollback"], concepts(linked)["Tax rollback"]) == (
        ["alder", "birch"],
        ["cedar", "dogwood"],
    )

    decide(linked, "undo", "1")
    assert len(concepts(linked)["Rollback"]) == 4


def test_a_mistake_is_explained_and_changes_nothing(linked):
    before = linked.files()
    for arguments, advice in [
        (("ban", "rolback"), "Did you mean Rollback?"),
        (("merge", "BS", "beam search"), "one concept already"),
        (("rename", "rollback", "undo log"), "concept merge"),
        (("rename", "rollback", "  "), "needs a letter"),
        (("split", "rollback", "undo log"), "--source"),
        (("undo",), "no decision"),
        (("explain", "rollback"), "needs a model"),
        (("explain",), "--synthesis"),
    ]:
        result = linked.run("concept", *arguments)
        assert (result.exit_code, advice in result.output) == (2, True), result.output
    assert linked.files() == before
