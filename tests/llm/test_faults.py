import socket
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import pytest

from researchwiki.errors import ModelError, ModelUnusable
from tests.support.corpus import corpus_path
from tests.support.loopback import Response
from tests.support.model_bench import QUESTION, audit_rows, model_in, question_about
from tests.support.models import GARBAGE, SERVERS, AnthropicServer


@pytest.fixture(params=SERVERS)
def name(request):
    return request.param


@pytest.fixture
def server(name, monkeypatch):
    with SERVERS[name]() as server:
        yield server.use(monkeypatch)


@pytest.fixture
def pauses(monkeypatch):
    taken = []
    monkeypatch.setattr("tenacity.nap.time", type("Time", (), {"sleep": staticmethod(taken.append)}))
    return taken


def test_passing_faults_are_retried_and_each_is_audited(name, server, tmp_path, pauses):
    half_sent = Response("{", headers={"Content-Length": "100"})
    server.faults = [server.error(429, retry_after=7), server.error(503), GARBAGE, Response("{}"), half_sent]
    assert model_in(tmp_path, name, network={"retries": 5, "longest_wait_seconds": 8}).ask(QUESTION)
    statuses = ["rate_limited", "server_error", "garbage", "garbage", "dropped", "ok"]
    assert [row["status"] for row in audit_rows(tmp_path)] == statuses
    assert (pauses[0], max(pauses)) == (7, 8)


@pytest.mark.parametrize("pause", [3600, "date"])
def test_too_long_a_pause_is_left_to_the_next_run(name, server, pause, tmp_path, pauses):
    in_an_hour = format_datetime(datetime.now(UTC) + timedelta(hours=1), usegmt=True)
    server.faults = [server.error(429, retry_after=in_an_hour if pause == "date" else pause)]
    with pytest.raises(ModelUnusable, match="asks for a pause"):
        model_in(tmp_path, name, network={"longest_wait_seconds": 60}).ask(QUESTION)
    assert (len(server.requests), pauses) == (1, [])


@pytest.mark.parametrize(("status", "words"), [(401, "API key"), (402, "out of credit"), (404, "retired")])
def test_after_a_lasting_fault_no_request_is_made_but_stored_replies_serve(name, server, status, words, tmp_path):
    server.faults = [None, server.error(status)]
    model = model_in(tmp_path, name)
    stored = model.ask(QUESTION)
    for source in ("second", "third"):
        with pytest.raises(ModelUnusable, match=words) as raised:
            model.ask(question_about(source))
        assert raised.value.hint
    assert (model.ask(QUESTION), len(server.requests)) == (stored, 2)


@pytest.mark.parametrize(
    ("name", "status", "message", "code"),
    [
        ("claude", 429, "Limit reached", "enforced_spend_limit_reached"),
        ("claude", 400, "Your credit balance is too low", None),
        ("openai", 429, "Quota exceeded", "insufficient_quota"),
    ],
)
def test_an_empty_account_is_told_from_a_rate_limit(name, server, status, message, code, tmp_path):
    server.faults = [server.error(status, message, code=code)]
    with pytest.raises(ModelUnusable, match="out of credit"):
        model_in(tmp_path, name).ask(QUESTION)


def test_one_failing_text_does_not_stop_the_others_but_an_outage_does(name, server, tmp_path):
    down = server.error(503)
    server.faults = [down, down, None, down, server.error(400), down, down]
    model = model_in(tmp_path, name, network={"retries": 0})
    outcomes = []
    for source in range(8):
        try:
            outcomes.append(type(model.ask(question_about(source))))
        except ModelError as error:
            outcomes.append(type(error))
    assert outcomes == [ModelError, ModelError, str, *[ModelError] * 3, ModelUnusable, ModelUnusable]
    assert len(server.requests) == 7


def test_a_time_out_is_not_retried_as_it_may_have_been_billed(name, server, tmp_path):
    server.faults = [Response(delay=1)]
    with pytest.raises(ModelError, match="timed out") as raised:
        model_in(tmp_path, name, **{name: {"timeout_seconds": 0.05}}).ask(QUESTION)
    assert f"{name}.timeout_seconds" in raised.value.hint
    assert [row["status"] for row in audit_rows(tmp_path)] == ["timeout"]


def test_a_server_that_is_down_ends_the_calls(name, server, tmp_path, monkeypatch):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        server.url = f"http://127.0.0.1:{deaf.getsockname()[1]}"
        server.use(monkeypatch)
        with pytest.raises(ModelUnusable, match="cannot be reached"):
            model_in(tmp_path, name).ask(QUESTION)


def test_a_redirect_is_not_followed(name, server, tmp_path):
    with SERVERS[name]() as elsewhere:
        server.faults = [Response(status=307, headers={"Location": elsewhere.url + elsewhere.path})]
        with pytest.raises(ModelError, match="HTTP 307"):
            model_in(tmp_path, name).ask(QUESTION)
    assert elsewhere.requests == []


def test_recorded_anthropic_replies_are_understood(tmp_path, monkeypatch):
    folder = corpus_path("other-api/anthropic")
    faults = [
        Response((folder / "structured_output.json").read_bytes()),
        Response((folder / "error_400_invalid_request.json").read_bytes(), 400),
    ]
    with AnthropicServer(faults=faults) as server:
        server.use(monkeypatch)
        model = model_in(tmp_path, "claude")
        assert "amount" in model.ask(QUESTION)
        with pytest.raises(ModelError, match="effort"):
            model.ask(question_about("other"))
    assert audit_rows(tmp_path)[0]["tokens_in"] == 222
