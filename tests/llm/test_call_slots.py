import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from researchwiki.llm.call_slots import CallSlots
from researchwiki.llm.faults import Fault
from tests.support.model_bench import model_in, question_about
from tests.support.models import OpenAIServer


class TwoAtOnce(OpenAIServer):
    def __init__(self):
        super().__init__(delay=0.03)
        self.room = threading.Semaphore(2)

    def respond(self, request):
        if not self.room.acquire(blocking=False):
            return self.error(429)
        try:
            return super().respond(request)
        finally:
            self.room.release()


def test_every_call_gets_through_a_server_that_takes_two_at_once(tmp_path, monkeypatch):
    with TwoAtOnce() as server, ThreadPoolExecutor(12) as pool:
        server.use(monkeypatch)
        model = model_in(tmp_path, "openai", openai={"parallel_calls": 12})
        assert all(pool.map(model.ask, map(question_about, range(16))))


def test_the_number_halves_at_a_rate_limit_and_slowly_grows_back():
    slots = CallSlots(8)
    with ExitStack() as others:
        for _ in range(7):
            others.enter_context(slots.one())
        with pytest.raises(Fault), slots.one():
            raise Fault("rate_limited")
    allowed = []
    for _ in range(60):
        allowed.append(slots.allowed)
        with slots.one():
            pass
    assert (allowed[0], allowed[-1], sorted(allowed)) == (4, 8, allowed)
