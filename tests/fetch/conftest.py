import pytest

from tests.support.arxiv import ArxivServer
from tests.support.services import Services


@pytest.fixture
def services(monkeypatch):
    with Services() as server:
        server.use(monkeypatch)
        yield server


@pytest.fixture
def arxiv(monkeypatch):
    with ArxivServer() as server:
        server.use(monkeypatch)
        yield server
