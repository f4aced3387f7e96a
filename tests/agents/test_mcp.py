import json

import pytest

from researchwiki.agents.bounded_replies import MOST_CHARACTERS
from tests.support.agents import mcp_session
from tests.support.wiki import Wiki

LONG = [f"Paragraph {number} is about {'otters and ' * 40}nothing else." for number in range(80)]


@pytest.fixture(scope="module")
def agent(demo_folder, tmp_path_factory):
    wiki = Wiki(tmp_path_factory.mktemp("agent") / "workspace")
    wiki.workspace.ingest([demo_folder / "records/originals", wiki.file("long.md", "\n\n".join(["# Long", *LONG]))])
    wiki.workspace.ingest([wiki.file("tagged.md", "---\ntags: [field/otters]\n---\n# Holts\n\nOtters sleep in holts.")])
    wiki.workspace.table("Agents", ["What success rate is reached?"], source=["Waymark", "Holts"])
    before = wiki.files()
    with mcp_session(wiki.root) as call:
        yield call
    assert wiki.files() == before


def asked(agent, tool, **arguments):
    result = agent(tool, **arguments)
    assert not result.is_error, result
    reply = json.loads(result.content[0].text)
    assert reply.keys() == {"notice", "untrusted", "next_offset"}
    assert len(result.content[0].text) < MOST_CHARACTERS + 4000
    return reply["untrusted"] | {"next": reply["next_offset"]}


def test_every_tool_is_read_only_and_described(agent):
    assert {tool.name for tool in agent.tools} == {
        "search",
        "read_source",
        "read_concept",
        "read_evidence",
        "read_citations",
        "read_results",
        "read_table",
        "audit_passage",
    }
    assert all(tool.annotations.read_only_hint and tool.description for tool in agent.tools)


def test_an_agent_goes_from_a_question_down_to_its_evidence(agent):
    found = asked(agent, "search", query="episodic memory", limit=1)
    (result,) = found["items"]
    assert (found["layers_read"], found["next"]) == (["summary"], 1)
    assert "Waymark" in asked(agent, "read_source", source="waymark")["summary"]
    statement = asked(agent, "read_source", source=result["id"], depth="wiki")["items"][2]
    around = asked(agent, "read_evidence", source=result["id"], link=statement["evidence"][0]["link"])["items"]
    assert statement["text"] in around[1]["text"]
    assert asked(agent, "search", query="colorectal cancer")["answer"] is None


def test_a_concept_is_found_by_its_alias(agent):
    concept = asked(agent, "read_concept", name="emb")
    assert (concept["name"], len(concept["items"])) == ("Episodic memory buffer", concept["total"])


def test_pages_are_bounded_and_together_whole(agent):
    pages = [asked(agent, "read_source", source="Long", depth="full")]
    while pages[-1]["next"]:
        pages.append(asked(agent, "read_source", source="Long", depth="full", offset=pages[-1]["next"]))
    assert len(pages) > 3
    assert [item["text"] for page in pages for item in page["items"] if item["kind"] == "paragraph"] == LONG


def test_a_tag_narrows_a_search(agent):
    assert asked(agent, "read_source", source="Holts")["tags"] == ["field/otters"]
    assert len(asked(agent, "search", query="otters", depth="full")["items"]) == 2
    assert [item["title"] for item in asked(agent, "search", query="otters", tag="field")["items"]] == ["Holts"]


def test_citations_are_given_both_ways_with_the_citing_sentence(agent):
    cited = asked(agent, "read_citations", source="Waymark", direction="cites")["items"]
    (benchmark,) = (item for item in cited if item["title"].startswith("QuayBench"))
    assert {item["direction"] for item in cited} == {"cites"}
    (quote,) = benchmark["evidence"]
    around = asked(agent, "read_evidence", source="Waymark", link=quote["link"])["items"]
    assert any(quote["quote"] in block["text"] for block in around)
    citing = asked(agent, "read_citations", source=benchmark["id"])
    (waymark,) = (item for item in citing["items"] if item["title"].startswith("Waymark"))
    assert (waymark["direction"], waymark["evidence"]) == ("cited_by", [quote])
    assert citing["cited_by"] + citing["cites"] == len(citing["items"])


def test_results_are_given_by_dataset_and_by_source(agent):
    assert "QuayBench" in {item["dataset"] for item in asked(agent, "read_results")["items"]}
    rows = asked(agent, "read_results", dataset="quaybench")["items"]
    assert len({row["source"] for row in rows}) > 1
    assert all(row["value"].strip("%") in " ".join(item["quote"] for item in row["evidence"]) for row in rows)
    own = asked(agent, "read_results", source="Waymark")["items"]
    assert any(row["method"].startswith("Waymark") and row["value"].startswith("58.3") for row in own)
    assert asked(agent, "read_results", source="Waymark", dataset="ImageNet")["total"] == 0


def test_a_table_is_read_cell_by_cell(agent):
    assert [(item["name"], item["papers"]) for item in asked(agent, "read_table")["items"]] == [("Agents", 2)]
    found, silent = asked(agent, "read_table", name="agents")["items"]
    assert (found["status"], found["text"]) == ("passage", found["evidence"][0]["quote"])
    assert (silent["status"], "text" in silent) == ("no_passage", False)
    assert asked(agent, "read_table", name="Agents", source="Holts")["items"] == [silent]


def test_a_passage_is_audited(agent):
    text = "Waymark reaches a success rate of {}% on QuayBench"
    one = asked(agent, "audit_passage", text=text.format(68.3) + ".", source="Waymark")
    two = asked(agent, "audit_passage", text=f"{text.format(58.3)} [[Waymark]]. Otters dream [@gone].")
    assert [item["verdict"] for item in one["items"] + two["items"]] == ["ADJUST", "UNVERIFIABLE", "UNKNOWN"]


@pytest.mark.parametrize(
    ("tool", "arguments", "words"),
    [
        ("read_source", {"source": "../../config/settings"}, "No source"),
        ("read_source", {"source": "Waymark", "offset": -1}, "offset"),
        ("read_evidence", {"source": "Waymark", "link": "x"}, "no block"),
        ("read_results", {"dataset": "ImageNet"}, "No two papers"),
        ("read_table", {"name": "../../index"}, "no table"),
        ("search", {"query": "x", "limit": 999}, "limit"),
        ("audit_passage", {"text": "x" * 30_000}, "in parts"),
    ],
)
def test_a_mistake_is_explained(agent, tool, arguments, words):
    result = agent(tool, **arguments)
    assert (result.is_error, words in result.content[0].text) == (True, True)
