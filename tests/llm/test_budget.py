from concurrent.futures import ThreadPoolExecutor

import pytest

from researchwiki.errors import BudgetExceeded, ModelError
from tests.support.loopback import Response
from tests.support.model_bench import QUESTION, model_in, question_about, spent_by
from tests.support.models import AnthropicServer, OllamaServer

# Only output is priced, so a call costs 1 USD at worst.
PRICED = {"claude": {"model": "m", "output_tokens": 1000}, "prices": {"m": {"input": 0, "output": 1000}}}


@pytest.fixture
def server(monkeypatch):
    with AnthropicServer(delay=0.02, usage=(10, 1000)) as server:
        yield server.use(monkeypatch)


def ask_at_once(model, count):
    with ThreadPoolExecutor(count) as pool:
        return [future.exception() for future in [pool.submit(model.ask, question_about(n)) for n in range(count)]]


def test_the_cap_holds_with_calls_in_flight(server, tmp_path):
    model = model_in(tmp_path, "claude", **PRICED, budget={"run_usd": 3.5})
    refused = [error for error in ask_at_once(model, 8) if error]
    assert (len(server.requests), spent_by(model)) == (3, 3)
    assert [type(error) for error in refused] == [BudgetExceeded] * 5
    assert "--max-cost" in refused[0].hint


def test_reservations_alone_delay_a_call_and_never_refuse_it(server, tmp_path):
    server.usage = (10, 50)
    model = model_in(tmp_path, "claude", **PRICED, budget={"run_usd": 1.5})
    assert ask_at_once(model, 8) == [None] * 8
    assert (server.most_at_once, spent_by(model)) == (1, pytest.approx(0.4))


def test_the_month_counts_earlier_runs_and_this_one_once_each(server, tmp_path):
    model_in(tmp_path, "claude", **PRICED).ask(QUESTION)
    model = model_in(tmp_path, "claude", **PRICED, budget={"month_usd": 3.5})
    refused = [error for error in ask_at_once(model, 4) if error]
    assert spent_by(model) == 2
    assert all("budget.month_usd" in error.hint for error in refused)


def test_stored_replies_and_free_models_need_no_budget(server, tmp_path, monkeypatch):
    stored = model_in(tmp_path, "claude", **PRICED).ask(QUESTION)
    nothing = {"run_usd": 0, "month_usd": 0}
    assert model_in(tmp_path, "claude", **PRICED, budget=nothing).ask(QUESTION) == stored
    with OllamaServer() as ollama:
        ollama.use(monkeypatch)
        assert model_in(tmp_path, "ollama", budget=nothing).ask(QUESTION)


def test_a_failed_call_frees_its_reservation_but_a_timed_out_one_keeps_it(server, tmp_path):
    server.faults = [server.error(400), Response(delay=2)]
    claude = PRICED["claude"] | {"timeout_seconds": 0.5}
    model = model_in(tmp_path, "claude", **PRICED | {"claude": claude}, budget={"run_usd": 1.5})
    for words in ("rejected", "timed out", "cap of 1.5 USD"):
        with pytest.raises(ModelError, match=words):
            model.ask(QUESTION)
