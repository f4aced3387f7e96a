import email.utils
import gzip
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import pytest

from researchwiki.errors import SourceUnavailable, UnreadableFile
from researchwiki.net import session as session_module
from researchwiki.net.session import GuardedSession
from tests.support.feed import impatient
from tests.support.loopback import Loopback, Response


def session_for(server, delay=0.0, **settings):
    return GuardedSession("The service", impatient(**settings), delay=delay, own_url=server.url)


def in_turn(*responses):
    queue = list(responses)
    return Loopback(lambda _: queue.pop(0) if len(queue) > 1 else queue[0])


def test_requests_name_the_product_and_the_contact():
    with in_turn(Response("fine")) as server:
        assert session_for(server, contact="zoë@example.org\r\nX: y").fetch(server.url).text == "fine"
    headers = server.requests[0].headers
    assert headers["user-agent"].startswith("researchwiki/")
    assert "mailto:zo%C3%AB@example.org" in headers["user-agent"]
    assert "accept" in headers
    assert "x" not in headers


def test_requests_from_many_threads_never_overlap_and_are_paced():
    with in_turn(Response(delay=0.02)) as server:
        session = session_for(server, delay=0.05)
        began = time.monotonic()
        with ThreadPoolExecutor(4) as pool:
            list(pool.map(session.fetch, [server.url] * 4))
    assert server.requests[-1].at - began >= 0.15
    assert all(second.at - first.at >= 0.02 for first, second in pairwise(server.requests))


def test_retry_after_is_obeyed():
    with in_turn(Response(status=429, headers={"Retry-After": "0.3"}), Response("fine")) as server:
        assert session_for(server, longest_wait_seconds=1).fetch(server.url).text == "fine"
    assert server.requests[1].at - server.requests[0].at >= 0.3


@pytest.mark.parametrize(
    ("response", "requests", "words"),
    [
        (Response(status=403), 1, "refused access"),
        (Response(status=429, headers={"Retry-After": "3600"}), 1, "pause of 3600 s"),
        (Response(status=503, headers={"Retry-After": email.utils.formatdate(2**32, usegmt=True)}), 1, "pause of"),
        (Response(status=503, headers={"Retry-After": "soon"}), 2, "HTTP 503"),
        (Response(status=406), 2, "limiting requests"),
    ],
)
def test_service_that_is_down_is_not_asked_again(response, requests, words):
    with in_turn(response) as server:
        session = session_for(server)
        for _ in range(2):
            with pytest.raises(SourceUnavailable, match=words):
                session.fetch(server.url)
    assert len(server.requests) == requests


@pytest.mark.parametrize(
    "fault",
    [Response(status=500), Response(status=503), Response(delay=1), Response("cut", headers={"Content-Length": "9"})],
)
def test_one_failing_item_does_not_condemn_the_others(fault):
    with Loopback(lambda request: fault if request.path == "/bad" else Response("fine")) as server:
        session = session_for(server, timeout_seconds=0.5, retries=0)
        with pytest.raises(SourceUnavailable):
            session.fetch(server.url + "/bad", one_of_many=True)
        assert session.fetch(server.url + "/good", one_of_many=True).text == "fine"


def test_three_unavailable_items_in_a_row_mean_that_the_service_is_down():
    with in_turn(Response(status=503)) as server:
        session = session_for(server, retries=0)
        for number in range(6):
            with pytest.raises(SourceUnavailable):
                session.fetch(f"{server.url}/{number}", one_of_many=True)
    assert len(server.requests) == 3


def test_download_past_its_deadline_is_dropped(monkeypatch):
    monkeypatch.setattr(session_module, "TIMEOUTS_PER_DOWNLOAD", 0)
    with in_turn(Response("slow")) as server, pytest.raises(SourceUnavailable, match="too slowly"):
        session_for(server).fetch(server.url)


@pytest.mark.parametrize(
    "response", [Response(bytes(2000)), Response(gzip.compress(bytes(2000)), headers={"Content-Encoding": "gzip"})]
)
def test_reply_past_the_size_limit_is_refused(response):
    with in_turn(response) as server, pytest.raises(UnreadableFile, match=r"0\.001 MB"):
        session_for(server, megabytes=0.001).fetch(server.url)


def test_offline_run_follows_no_redirect_to_another_server():
    with (
        in_turn(Response("elsewhere")) as other,
        in_turn(Response(status=302, headers={"Location": other.url})) as server,
        pytest.raises(SourceUnavailable, match="RESEARCHWIKI_OFFLINE"),
    ):
        session_for(server).fetch(server.url)
    assert other.requests == []
