import pytest


def test_a_query_stops_at_the_summaries_when_they_answer(demo):
    found = demo.workspace.query("episodic memory")
    assert (found.layers_read, found.results[0].id) == (["summary"], demo.entry("waymark")["id"])


def test_a_query_goes_down_to_the_full_text_when_it_must(demo):
    found = demo.workspace.query("Larkfield Institute")
    assert found.layers_read[-1] == "full"
    assert found.results[0].passages[0].page == 1


@pytest.mark.parametrize("text", ['"', "AND", "C++", "-x", "NEAR(a b)", "🙂", ""])
def test_any_text_is_a_query_that_writes_nothing(demo, text):
    before = demo.files()
    assert demo.workspace.query(text).query == text
    assert demo.files() == before


def test_an_empty_wiki_says_what_to_do(wiki):
    assert "researchwiki ingest" in wiki.run("query", "agents").output
