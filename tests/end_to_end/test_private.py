"""A marker in a private source is looked for in all that leaves the workspace."""

import json

import pytest
import requests

from tests.support.agents import mcp_session
from tests.support.claims import case_files
from tests.support.serving import serving
from tests.support.wiki import edit

MARKER = "zyxmarker"
SECRET = """---
authors: [Ada Zyxmarker]
---
# Zyxmarker: A Secret Agent

## Abstract

We propose Zyxmarker, an agent with an episodic memory buffer (ZYXMARKER) and a zyxmarker planner.
Waymark reaches a success rate of 58.3% on QuayBench, against 46.8% for PlanFirst.

## Results

| Method | QuayBench success rate (%) |
|---|---|
| Zyxmarker (ours) | 77.7 |
| Waymark | 12.3 |
"""


@pytest.fixture(params=["flag", "index"])
def secret(request, demo):
    """Private from the start, or marked so by hand after it had been exported."""
    demo.workspace.ingest(demo.file("zyxmarker.md", SECRET), private=request.param == "flag", writer="extractive")
    demo.secret = demo.entry(MARKER)["id"]
    if request.param == "index":
        edit(demo.root / "index.yaml", f"- id: {demo.secret}\n", f"- id: {demo.secret}\n  private: true\n")
        demo.workspace.build()
    assert len(case_files(demo)) == 2, "the reader's own pages must draw on it"
    return demo


def leaks(texts):
    return [text[:300] for text in texts if any(mark in text.lower() for mark in (MARKER, "77.7", "12.3"))]


def test_it_is_in_no_export_until_it_is_released(secret):
    forms = [("bibtex",), ("csl-json",), *(("csv", "--table", name) for name in ("sources", "claims", "results"))]
    printed = [secret.run("export", "--format", *form).stdout for form in forms]
    files = [name + data.decode() for name, data in secret.files("export").items()]
    assert (leaks(printed + files), len(secret.exported("index.json")["conflicts"])) == ([], 1)

    secret.run("release", secret.secret)
    assert len(secret.exported("index.json")["conflicts"]) == 2
    assert MARKER in json.dumps(secret.exported("index.json"))


def test_it_is_in_no_reply_of_the_api_or_of_mcp(secret):
    index = secret.exported("index.json")
    snapshot = secret.entry(secret.secret)["uri_full"]
    block = (secret.vault / snapshot).read_text().rpartition("^")[2].strip()
    paths = ["papers", "health", "runs", "stats", "sources", "concepts", "comparisons", "conflicts"]
    paths += [f"{kind}/{item['id']}" for kind in paths[4:] for item in index[kind]]
    paths += [
        *("datasets", "questions", "tables", "changes", "days?date=2026-07-01"),
        "search?q=secret agent",
        f"search?q={MARKER}",
        f"sources/{secret.secret}",
        f"sources/{secret.secret}/pages/1",
        f"sources/{secret.secret}/context?link={snapshot}%23^{block}",
    ]
    with serving(secret.root) as url, mcp_session(secret.root) as call:
        replies = [requests.get(f"{url}/{path}", timeout=60) for path in paths]
        results = [
            call("search", query="secret agent planner", depth="full"),
            call("search", query=""),
            call("read_source", source="secret"),
            call("read_source", source="Waymark", depth="wiki"),
            call("read_concept", name="episodic memory buffer"),
        ]
        direct = [call("read_source", source=secret.secret, depth=depth) for depth in ("summary", "highlights", "full")]
        audited = call("audit_passage", text=f"It is an agent with a planner [@{secret.secret}].")
    assert [reply.status_code for reply in replies] == [200] * (len(paths) - 3) + [404] * 3
    assert leaks([*(reply.text for reply in replies), *(result.content[0].text for result in results)]) == []
    assert all(result.is_error for result in direct)
    assert [item["verdict"] for item in json.loads(audited.content[0].text)["untrusted"]["items"]] == ["UNKNOWN"]


def test_it_is_in_no_prompt_to_a_remote_model(secret, claude, arxiv):
    draft = secret.file("draft.md", f"It has some planner or other, of an odd kind [@{secret.secret}].")
    for command in (
        ("rewrite", "--yes"),
        ("rewrite", secret.secret, "--yes"),
        ("query", "agent with an episodic memory buffer"),
        ("query", "secret planner"),
        ("compose", "episodic memory"),
        ("compose", "--compare", secret.secret, "--compare", "Waymark"),
        ("concept", "explain", "episodic memory buffer"),
        ("concept", "explain", "--synthesis"),
        ("discover", "web agent", "--depth", "fast"),
        ("audit", draft),
    ):
        secret.run(*command)
    assert len(claude.requests) > 12
    assert leaks(request.body.decode() for request in claude.requests) == []
