import pytest

from tests.support.arxiv import ArxivServer
from tests.support.models import AnthropicServer
from tests.support.wiki import paper_pdf


@pytest.fixture
def arxiv(monkeypatch):
    """Two papers that the starter watchlist wants, and one that it does not."""
    with ArxivServer() as server:
        server.use(monkeypatch)
        for number, name in enumerate(["Lantern", "Marrow"], 1):
            server.add(
                f"2606.0000{number}",
                title=f"{name}: A Careful Web Agent",
                abstract=f"We propose {name}, a web agent that checks each click before making it.",
                pdf=paper_pdf(name, stamp=f"2606.0000{number}v1"),
            )
        server.add("2606.00003", title="Knots", abstract="We count knots.", pdf=paper_pdf("Knots"))
        yield server


@pytest.fixture
def claude(monkeypatch):
    with AnthropicServer() as server:
        yield server.use(monkeypatch)
