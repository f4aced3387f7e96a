import shutil

import pytest

from tests.support.arxiv import ArxivServer
from tests.support.serving import serving
from tests.support.wiki import Wiki, paper_pdf

SCRIPT = "<script>document.title='ran'</script><img src=x onerror=\"document.title='ran'\"> =cmd() web agent"


@pytest.fixture(scope="package")
def served(demo_folder, tmp_path_factory):
    """The demo and, a day later, four arXiv papers. Its `url` is that of a running server."""
    with pytest.MonkeyPatch.context() as patch, ArxivServer() as arxiv:
        patch.setenv("RESEARCHWIKI_NOW", "2026-06-09T12:00:00Z")
        arxiv.use(patch)
        arxiv.add("2606.00001", title="Lantern: A Web Agent", categories=("cs.AI", "cs.CL"), pdf=paper_pdf("Lantern"))
        arxiv.add("2606.00002", title="Marrow", abstract="It is a web agent.", pdf=paper_pdf("Marrow"))
        arxiv.add("2606.00003", title=SCRIPT, abstract=f"We propose {SCRIPT} for tasks.", authors=(SCRIPT,))
        arxiv.add("cs/9901001", title="Knots", submitted="1999-01-05T12:00Z", pdf=paper_pdf("Knots"))
        wiki = Wiki(shutil.copytree(demo_folder, tmp_path_factory.mktemp("served") / "workspace"))
        wiki.configure(time_zone="UTC", network={"retries": 0}, serve={"origins": ["localhost:3000"]})
        wiki.workspace.ingest()
        wiki.workspace.ingest("cs/9901001")
        wiki.script, before = SCRIPT, wiki.files()
        with serving(wiki.root) as wiki.url:
            patch.undo()
            yield wiki
    assert wiki.files() == before
