import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from researchwiki import InvalidRequest, PaperNotFound, Workspace
from researchwiki.search.cache import cache_file
from tests.support.wiki import edit


def titles(found):
    return [result.title.partition(":")[0] for result in found.results]


def notes(wiki, **texts):
    wiki.workspace.ingest([wiki.file(f"{name}.md", f"# {name}\n\n{text}\n") for name, text in texts.items()])
    return wiki.workspace


def test_a_query_stops_at_the_summaries_when_they_answer(demo):
    found = demo.workspace.query("episodic memory")
    assert (found.layers_read, found.results[0].id) == (["summary"], demo.entry("waymark")["id"])
    assert 0 < found.chars_read <= sum(len(result.summary) for result in found.results) + 2000


def test_a_query_goes_down_to_the_full_text_when_it_must(demo):
    found = demo.workspace.query("Larkfield Institute")
    passage = found.results[0].passages[0]
    note, _, block = passage.link.partition("#^")
    assert (found.layers_read[-1], passage.page) == ("full", 1)
    assert f"^{block}" in (demo.vault / note).read_text()


@pytest.mark.parametrize("depth", ["summary", "wiki", "highlights", "full"])
def test_depth_fixes_the_layer(demo, depth):
    assert demo.workspace.query("episodic memory", depth=depth).layers_read == [depth]


def test_a_fact_in_one_appendix_is_found(wiki):
    filler = "\n\n".join(f"We train agents on task {n} and report their accuracy." for n in range(40))
    workspace = notes(wiki, Alder=filler, Birch=f"{filler}\n\n## Appendix\n\nThe cooling fans ran at 4,200 rpm.")
    found = workspace.query("what was the rpm of the cooling fans?")
    assert (titles(found)[0], found.answer) == ("Birch", "The cooling fans ran at 4,200 rpm.")


def test_the_readers_notes_are_searched_with_no_build(demo):
    with demo.page("waymark").open("a") as page:
        page.write("\nAsk Priyanka about the marmalade experiment.\n")
    passage = demo.workspace.query("marmalade").results[0].passages[0]
    assert (passage.kind, passage.text) == ("note", "Ask Priyanka about the marmalade experiment.")


def test_the_wiki_says_when_it_does_not_know(demo):
    assert demo.workspace.query("Does vitamin D prevent colorectal cancer in older agents?").answer is None
    assert "no answer" in demo.run("query", "vitamin D and cancer").stdout


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("C++", "Plus"),
        ("GPT-4", "Four"),
        ("Switch-C", "Switch"),
        ("注意", "Chinese"),
        ("검색", "Korean"),
        ("🦜", "Bird"),
    ],
)
def test_signs_versions_and_scripts_find_their_own_source(wiki, text, expected):
    workspace = notes(
        wiki,
        Plain="It is in C. GPT 3 has 4 heads, and we switch them. Switch Base is a switch.",
        Plus="It is written in C++ for speed.",
        Four="We prompt GPT-4 with examples.",
        Switch="Switch-C has many experts.",
        Chinese="我们提出了一种新的注意力机制。",
        Korean="정보검색은 어렵다.",
        Bird="The 🦜 repeats things.",
    )
    assert titles(workspace.query(text))[0] == expected


def test_an_exact_title_or_id_comes_first(demo):
    for entry in demo.index["sources"]:
        for name in (entry["title"].upper(), entry["id"]):
            assert demo.workspace.query(name).results[0].id == entry["id"]


@pytest.mark.parametrize("text", ['"', "AND", "C++", "-x", "NEAR(a b)", "🙂", "2210.03629", "a" * 100_000])
def test_any_text_is_a_query_that_writes_nothing(demo, text):
    before = demo.files()
    result = demo.run("query", text, "--json")
    assert (result.exit_code, json.loads(result.stdout)["query"]) == (0, text)
    assert demo.files() == before


@settings(max_examples=60)
@given(st.text() | st.text("ab \"'*^:()-+.#NEAR力"))
def test_no_text_is_an_error(demo_folder, text):
    assert Workspace.open(demo_folder).query(text).query == text


def test_filters_narrow_a_search_and_list_without_text(demo):
    edit(demo.page("waymark"), "rating:", "rating: 5")
    edit(demo.page("waymark"), "read: false", "read: true")
    query, author = demo.workspace.query, demo.entry("chaffcut")["authors"][0]

    assert titles(query(min_rating=4)) == titles(query("agents", read=True)) == ["Waymark"]
    assert query(read=False).total == query(origin="PDF").total - 1 == 6
    assert demo.entry("chaffcut")["id"] in [r.id for r in query(author=author.split()[-1].lower()).results]
    assert query(origin="arxiv").results == query(chosen=False).results == query(added_from="2027").results == []
    assert titles(query("results", source="waymark")) == ["Waymark"]


@pytest.mark.parametrize(
    ("filters", "error"),
    [({"published_from": "June"}, InvalidRequest), ({"origin": "x"}, InvalidRequest), ({"source": "x"}, PaperNotFound)],
)
def test_a_bad_filter_names_itself(demo, filters, error):
    with pytest.raises(error, match=next(iter(filters.values()))):
        demo.workspace.query("agents", **filters)


def test_a_retracted_source_is_flagged(demo):
    index = demo.root / "index.yaml"
    index.write_text(index.read_text().replace("state: written", "state: retracted"))
    assert "[RETRACTED] Waymark" in demo.run("query", "episodic memory").stdout


def test_without_the_index_the_pages_answer_and_nothing_is_written(demo):
    (demo.root / "index.yaml").unlink()
    before, result = demo.files(), demo.run("query", "episodic memory")
    assert ("Waymark" in result.stdout, result.stderr.count("index.yaml is missing")) == (True, 1)
    assert demo.files() == before


def test_a_damaged_cache_is_made_again(demo):
    expected = demo.workspace.query("episodic memory")
    cache_file(demo.root).write_bytes(b"not a database" * 1000)
    assert demo.workspace.query("episodic memory") == expected


def test_a_removed_source_is_no_result(demo):
    assert "Waymark" in titles(demo.workspace.query("episodic memory"))
    demo.workspace.remove(demo.entry("waymark")["id"])
    assert "Waymark" not in titles(demo.workspace.query("episodic memory"))


def test_meaning_finds_what_words_miss(wiki, embedding_model):
    wiki.configure(search={"embedding_model": embedding_model})
    workspace = notes(
        wiki, Alder="Physicians prescribe drugs to patients with illnesses.", Birch="Compilers parse code."
    )
    found, lexical = (workspace.query("doctors giving medicine", lexical=lexical) for lexical in (False, True))
    assert (found.ranking, titles(found)) == ("hybrid", ["Alder"])
    assert (lexical.results, lexical.notes) == ([], ["The search was lexical, as asked."])


def test_offline_with_no_model_the_search_is_lexical_and_says_so(demo):
    assert "lexical" in demo.run("query", "memory").stderr


def test_an_empty_wiki_says_what_to_do(wiki):
    assert "researchwiki ingest" in wiki.run("query", "agents").output


@pytest.mark.parametrize("name", ["read_tide_level", "read.tide.level", "read::tide::level", "read-tide-level"])
def test_an_identifier_comes_before_its_parts(wiki, name):
    workspace = notes(
        wiki,
        Rounds="The tide gauge was read each morning for a year. Its level was written in a book.",
        Logger=f"The logger has new firmware.\n\nIts card holds a year of samples.\n\nThe call {name} returns metres.",
        Buoys="We compare two buoys in a small harbour.",
    )
    assert titles(workspace.query(name)) == ["Logger", "Rounds"]


def test_a_name_is_found_as_a_plain_keyboard_types_it(wiki):
    typed = {"Lämmerz": "Lammerz", "Wałczyk": "Walczyk", "Sørlund": "Sorlund", "Yıldırak": "Yildirak"}
    typed |= {"Đurkovan": "Durkovan", "Weißert": "Weissert", "Ærlund": "Aerlund", "Þorvik": "Thorvik"}
    wiki.workspace.ingest(
        [wiki.file(f"{n}.md", f"---\nauthor: Ana {name}\n---\n# Gauge {n}\n\nTides.\n") for n, name in enumerate(typed)]
    )
    for n, spellings in enumerate(typed.items()):
        for name in spellings:
            assert titles(wiki.workspace.query(name)) == titles(wiki.workspace.query(author=name)) == [f"Gauge {n}"]


def test_a_note_is_found_and_named_by_its_aliases(wiki):
    text = "---\ntitle: Stilling Well\naliases: [Pegelschacht, Schwimmerschacht]\n---\nIt damps the waves.\n"
    wiki.workspace.ingest([wiki.file("well.md", text), wiki.file("buoys.md", "# Buoys\n\nWe compare two.\n")])
    query = wiki.workspace.query
    assert titles(query("Pegelschacht")) == titles(query(source="schwimmerschacht")) == ["Stilling Well"]
