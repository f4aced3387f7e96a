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
        ("search", {"query": "x", "limit": 999}, "limit"),
        ("audit_passage", {"text": "x" * 30_000}, "in parts"),
    ],
)
def test_a_mistake_is_explained(agent, tool, arguments, words):
    result = agent(tool, **arguments)
    assert (result.is_error, words in result.content[0].text) == (True, True)
