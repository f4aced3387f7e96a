import pytest

from tests.support.arxiv import ArxivServer
from tests.support.feed import Reader


@pytest.fixture
def server(monkeypatch):
    with ArxivServer() as server:
        server.use(monkeypatch)
        yield server


@pytest.fixture
def reader(server, tmp_path):
    return Reader(tmp_path / "feed")
