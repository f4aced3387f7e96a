import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import requests

from tests.support.serving import serving
from tests.support.wiki import HEADINGS, Wiki, edit, paper_pdf


def get(served, path, **headers):
    return requests.get(served.url + path, headers=headers, timeout=60)


def ids(served, query):
    return [paper["arxiv_id"] for paper in get(served, f"/papers?{query}").json()]


def test_papers_are_todays_and_can_be_filtered(served):
    assert sorted(ids(served, "")) == ["2606.00001", "2606.00002", "2606.00003", "cs/9901001"]
    assert ids(served, "category=cs.cl&date=2026-06-09&summarized=true") == ["2606.00001"]
    assert ids(served, "date=2026-06-08") == ids(served, "min_score=999") == ids(served, "summarized=false") == []
    assert ids(served, "limit=1&offset=1") == ids(served, "")[1:2]


def test_a_paper_has_the_promised_keys(served):
    paper = get(served, "/papers/cs/9901001").json()
    assert paper.keys() >= {"arxiv_id", "title", "categories", "rank_score", "pdf_url", "published_at"}
    assert Path(paper["summary_path"]) == served.page("knots")
    assert all(heading in paper["summary_markdown"] for heading in HEADINGS)
    assert get(served, "/health").json().items() >= {"total_papers": 4, "last_run": "2026-06-09T12:00:00Z"}.items()


def test_search_concepts_conflicts_and_runs(served):
    assert get(served, "/search?q=episodic memory").json()["items"][0]["id"] == served.entry("waymark")["id"]
    assert [concept["name"] for concept in get(served, "/concepts?q=emb").json()["items"]] == ["Episodic memory buffer"]
    assert [len(conflict["sides"]) for conflict in get(served, "/conflicts").json()["items"]] == [2]
    assert [len(run["added"]) for run in get(served, "/runs").json()["items"]] == [1, 3, 7]
    assert get(served, "/sources?origin=pdf&limit=2").json()["total"] == 7


def test_maths_is_a_tree_with_no_link_or_style_and_bad_tex_stays_text(served):
    def parts(text):
        return requests.get(f"{served.url}/maths", {"text": text}, timeout=60).json()

    before, formula = parts(r"It costs $x_i$")
    assert (before, formula["children"][0]["children"][0]["tag"]) == ("It costs ", "msub")
    for text in (r"$\href{https://example.org}{x}$", r"$\style{color:red}{x}$", "$x_a_b$", "from $5 to $10"):
        assert parts(text) == [text]


@pytest.mark.parametrize(
    ("path", "status", "cause"),
    [
        ("/papers?date=tomorrow", 422, "date"),
        ("/papers?min_score=nan", 422, "min_score"),
        ("/papers?catgory=cs", 422, "catgory"),
        ("/sources?origin=pfd", 422, "origin"),
        ("/search?q=agent&origin=pfd", 422, "origin"),
        ("/papers/nonsense", 422, "arxiv_id"),
        ("/papers/2606.09999", 404, "no paper"),
        ("/sources/..%2F..%2Frecords%2Fworkspace", 404, "no source"),
        ("/static/..%2Fapp.py", 404, "Not Found"),
    ],
)
def test_a_bad_request_names_its_cause(served, path, status, cause):
    reply = get(served, path)
    assert (reply.status_code, cause in reply.json()["detail"]) == (status, True)


def test_only_loopback_hosts_configured_origins_and_get_are_served(served):
    allowed = get(served, "/health", Origin="http://localhost:3000")
    assert allowed.headers["Access-Control-Allow-Origin"] == "http://localhost:3000"
    assert get(served, "/health", Origin="https://example.org").status_code == 403
    assert get(served, "/health", Host="example.org").status_code == 400
    assert requests.delete(f"{served.url}/papers", timeout=60).status_code == 405


def test_no_reply_is_an_error_or_off_its_schema(served, tmp_path):
    checks = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
    command = [Path(sys.executable).with_name("schemathesis"), "run", f"{served.url}/openapi.json", "--checks", checks]
    options = ["--seed", "1", "--max-examples", "25", "--generation-database", "none"]
    done = subprocess.run([*command, *options], cwd=tmp_path, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout


def test_twenty_clients_get_whole_replies_during_an_ingest_and_then_see_it(demo):
    for number in range(8):
        folder = demo.file(f"{number}.pdf", paper_pdf(f"Agent{number}", stamp=f"2606.0000{number}v1")).parent
    waymark = demo.entry("waymark")["id"]
    paths = [
        "/papers",
        "/health",
        "/sources",
        f"/sources/{waymark}",
        "/search?q=agent",
        "/conflicts",
        "/runs",
        "/stats",
    ]
    command = [sys.executable, "-m", "researchwiki", "-w", demo.root, "ingest", folder]
    with serving(demo.root) as demo.url, subprocess.Popen(command, stdout=subprocess.DEVNULL) as ingest:

        def client(turn):
            statuses = []
            while ingest.poll() is None:
                reply = get(demo, paths[(turn + len(statuses)) % len(paths)])
                statuses.append((reply.status_code, reply.json() is not None))
            return statuses

        with ThreadPoolExecutor(20) as clients:
            seen = [status for statuses in clients.map(client, range(20)) for status in statuses]
        assert (ingest.returncode, set(seen), len(seen) > 40) == (0, {(200, True)}, True)
        assert len(ids(demo, "")) == 8


def test_sources_and_search_take_any_origin_that_a_source_has(tmp_path):
    wiki = Wiki(tmp_path / "wiki")
    wiki.workspace.ingest(wiki.file("lantern.pdf", paper_pdf()))
    (path,) = wiki.root.glob("records/sources/*/*.json")
    edit(path, '"origin": "pdf"', '"origin": "podcast"')
    wiki.workspace.build()
    with serving(wiki.root) as wiki.url:
        for route in ("/sources?", "/search?q=lantern&"):
            totals = [get(wiki, f"{route}origin={origin}").json()["total"] for origin in ("podcast", "Podcast", "pdf")]
            assert totals == [1, 1, 0]
