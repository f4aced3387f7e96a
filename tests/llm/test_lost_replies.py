import pytest

from researchwiki.clock import Clock
from researchwiki.errors import BudgetExceeded, ModelError
from researchwiki.llm.providers.openai import OpenAICompatible
from researchwiki.store.call_log import CallLog
from tests.support.loopback import Response
from tests.support.model_bench import QUESTION, model_in, question_about, spent_by
from tests.support.models import GARBAGE, OpenAIServer

# A call costs 1 USD at worst.
PRICED = {
    "openai": {"output_tokens": 1000, "timeout_seconds": 0.5},
    "prices": {"default": {"input": 0, "output": 1000}},
}
LOST = {
    "dropped": Response("{", headers={"Content-Length": "100"}),
    "garbage": GARBAGE,
    "gateway": Response(status=504),
    "late": Response(delay=2),
}


@pytest.fixture
def server(monkeypatch):
    with OpenAIServer(usage=(10, 250)) as server:
        yield server.use(monkeypatch)


def month(root):
    return CallLog(root / "audit.jsonl", Clock()).spent_this_month()


@pytest.mark.parametrize("how", LOST)
def test_a_lost_reply_counts_in_the_run_and_the_month(how, server, tmp_path):
    server.faults = [LOST[how]] * 9
    for requests_so_far in (1, 2, 2):
        model = model_in(tmp_path, "openai", **PRICED, budget={"run_usd": 1.5, "month_usd": 2.5})
        with pytest.raises(ModelError):
            model.ask(QUESTION)
        with pytest.raises(BudgetExceeded):
            model.ask(question_about("other"))
        assert len(server.requests) == month(tmp_path) == requests_so_far


def test_a_call_that_was_turned_away_costs_nothing(server, tmp_path):
    server.faults = [server.error(429), server.error(503)]
    model = model_in(tmp_path, "openai", **PRICED)
    model.ask(QUESTION)
    assert spent_by(model) == month(tmp_path) == 0.25


def test_a_call_that_a_kill_cut_short_counts_in_the_month(server, tmp_path, monkeypatch):
    def die(*_):
        raise SystemExit

    monkeypatch.setattr(OpenAICompatible, "send", die)
    with pytest.raises(SystemExit):
        model_in(tmp_path, "openai", **PRICED).ask(QUESTION)
    with pytest.raises(BudgetExceeded, match=r"1\.00 USD of this month"):
        model_in(tmp_path, "openai", **PRICED, budget={"month_usd": 1.5}).ask(QUESTION)
