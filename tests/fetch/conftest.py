import pytest

from researchwiki.parse.pool import PdfPool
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


@pytest.fixture(scope="session")
def pdf_pools():
    pools = {}
    yield pools
    for pool in pools.values():
        pool.close()


@pytest.fixture(autouse=True)
def _warm_parser(pdf_pools, monkeypatch):
    """Starting a parser process for each run would be most of these tests' time."""
    read = PdfPool.read

    def shared(pool, data):
        limits = pool._limits
        return read(pdf_pools.setdefault(limits, PdfPool(limits)), data)

    monkeypatch.setattr(PdfPool, "read", shared)
