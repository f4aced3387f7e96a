"""A model that is shown figures."""

import base64
import json
import shlex
import sys
from pathlib import Path

import pymupdf
import pytest

from tests.support.models import SERVERS, reply_to
from tests.support.pdfs import Paper

READING = "The loss falls to about 0.37 by [[step]] 900."
MARKED = "*Read from the picture of Figure 1, and not checked:* The loss falls to about 0.37"
PROSE = ("We map the frost of small orchards with cheap sensors on every row.", "The maps agree with the station.")


def illustrated():
    paper = Paper()
    paper.first_sheet()
    sheet = paper.sheet()
    sheet.lines(*PROSE)
    sheet.drawing("Sensor")
    sheet.lines("Figure 1: Loss over training.")
    return paper.bytes()


def with_reading(reply, _passages=None):
    result = {"cites": [2], "cell": "", "value": "0.37", "method": "Frost", "dataset": "orchards", "metric": "loss"}
    readings = [{"image": 1, "text": READING}, {"image": 7, "text": "Nowhere."}]
    return {**reply, "readings": readings, "results": [result]}


def images_in(body):
    message = body["messages"][-1]
    parts = message["content"][:-1] if isinstance(message["content"], list) else ()
    sent = [part["source"]["data"] if "source" in part else part["image_url"]["url"].split(",")[1] for part in parts]
    return [pymupdf.Pixmap(base64.b64decode(data)) for data in message.get("images", sent)]


@pytest.fixture
def paper(wiki):
    return wiki.file("frost.pdf", illustrated())


@pytest.fixture(params=SERVERS)
def server(request, wiki, monkeypatch):
    wiki.configure(writer=request.param)
    with SERVERS[request.param](alter=with_reading) as server:
        yield server.use(monkeypatch)


def test_a_reading_is_marked_and_is_never_a_result(wiki, paper, server):
    assert wiki.run("ingest", paper, "--figures").exit_code == 0

    assert [len(images_in(body)) for body in server.bodies] == [1, 0]
    assert "Image 1: Figure 1: Loss over training." in server.writes[0]
    page = wiki.page("frost").read_text()
    assert MARKED in page and "#page=2" in page
    assert page.count("0.37") == 1 and "Nowhere" not in page and "[[step]]" not in page
    assert "0.37" not in wiki.run("export", "--table", "results").stdout


def test_a_model_that_refuses_images_goes_on_without(wiki, paper, server):
    server.faults.append(server.error(500, "image input is not supported"))

    assert wiki.run("ingest", paper, "--figures").exit_code == 0

    assert [len(images_in(body)) for body in server.bodies] == [1, 0, 0]
    page = wiki.page("frost").read_text()
    assert "the model takes no images" in page and "0.37" not in page


def test_figures_go_only_on_request_and_cost_more(wiki, paper, claude):
    wiki.run("ingest", paper)
    plain = wiki.workspace.rewrite([wiki.entry("frost")["id"]], dry_run=True).estimated_cost_usd
    wiki.configure(figures=True)
    assert wiki.workspace.rewrite([wiki.entry("frost")["id"]], dry_run=True).estimated_cost_usd > plain
    assert not wiki.workspace.rewrite(dry_run=True).records

    wiki.run("rewrite", wiki.entry("frost")["id"], "-y")

    assert [len(images_in(body)) for body in claude.bodies] == [0, 0, 1, 0]


def test_a_private_figure_stays_here(wiki, paper, claude):
    wiki.run("ingest", paper, "--figures", "--private")
    assert not claude.requests and wiki.page("frost").exists()


def test_a_figure_that_does_not_fit_is_not_sent(wiki, paper, claude):
    wiki.configure(claude={"input_tokens": 4000})
    assert wiki.run("ingest", paper, "--figures").exit_code == 0
    assert [len(images_in(body)) for body in claude.bodies] == [0, 0]


def test_a_command_gets_the_images_on_stdin(wiki, paper, monkeypatch):
    script = (
        f"import json, sys; sys.path.insert(0, {str(Path(__file__).parents[2])!r})\n"
        "from tests.support.models import reply_to; task = json.load(sys.stdin)\n"
        f"readings = [{{'image': 1, 'text': {READING!r}}} for image in task.get('images', ()) if image['data']]\n"
        "print(json.dumps({**reply_to(task), 'readings': readings}))"
    )
    monkeypatch.setenv("RESEARCHWIKI_MODEL_COMMAND", shlex.join([sys.executable, "-c", script]))
    wiki.run("ingest", paper, "--figures", "--writer", "command")
    assert MARKED in wiki.page("frost").read_text()


def test_an_agent_gets_files_that_go_with_their_task(wiki, paper):
    def next_task():
        (listed,) = json.loads(wiki.run("tasks", "list", "--json").stdout)["tasks"]
        return json.loads(wiki.run("tasks", "show", listed["id"], "--json").stdout)

    wiki.run("ingest", paper, "--figures", "--writer", "agent")
    task = next_task()
    picture = Path(task["images"][0]["path"])
    assert pymupdf.Pixmap(picture).width > 100 and str(picture) in wiki.run("tasks", "show", task["id"]).stdout

    reply = {**reply_to(task), "readings": [{"image": 1, "text": READING}]}
    wiki.run("tasks", "answer", task["id"], input=json.dumps(reply))
    check = next_task()
    wiki.run("tasks", "answer", check["id"], input=json.dumps(reply_to(check)))

    assert MARKED in wiki.page("frost").read_text() and not picture.exists()
