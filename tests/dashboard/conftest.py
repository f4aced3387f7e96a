"""One browser and one workspace for all the dashboard's tests. As a package, they end with its last test."""

import json
import shutil

import pytest
from playwright.sync_api import expect

from tests.commands.test_table import BASE, SCORE, note, row_reply
from tests.support.arxiv import ArxivServer
from tests.support.browser import DESKTOP, chromium, settle
from tests.support.models import AnthropicServer, critics_reply, is_check, numbered_passages, prompt_of
from tests.support.serving import serving
from tests.support.wiki import Wiki, paper_pdf

SCRIPT = "<script>document.title='ran'</script><img src=x onerror=\"document.title='ran'\"> =cmd() web agent"
MATHS = r"A Web Agent in $O(n^{2})$ Steps"
TEX_NOTE = "# Halved loss\n\nWe propose a planner whose loss is $\\frac{\\alpha_t}{2}$. It tunes top_k on Fe_2As_2.\n"


class Claude(AnthropicServer):
    """Fills the table's cells, and explains or answers with the first lines that it is shown."""

    def answer(self, body, fault, _size):
        prompt = prompt_of(body)
        said = [{"cites": [n], "label": "", "text": text} for n, text in numbered_passages(prompt).items()]
        prose = {"tldr": [each for each in said if each["text"].endswith(".")][:2]}
        reply = critics_reply(prompt) if is_check(prompt) else row_reply(prompt) if BASE in prompt else prose
        return self.reply_body(body["model"], json.dumps(reply), fault, 10_000, 1000)


def succeed(wiki, *arguments):
    result = wiki.run(*arguments)
    assert result.exit_code == 0, result.output


@pytest.fixture(scope="package")
def served(demo_folder, tmp_path_factory):
    """The demo on 8 June, arXiv papers and a note on the 9th, and a note that the reader asked about on the 12th."""
    wiki = Wiki(shutil.copytree(demo_folder, tmp_path_factory.mktemp("dashboard") / "workspace"))
    wiki.configure(time_zone="UTC", network={"retries": 0})
    with pytest.MonkeyPatch.context() as patch, ArxivServer() as arxiv, Claude() as claude:
        patch.setenv("RESEARCHWIKI_NOW", "2026-06-09T12:00:00Z")
        arxiv.use(patch)
        arxiv.add("2606.00001", title="Lantern: A Web Agent", categories=("cs.AI", "cs.CL"), pdf=paper_pdf("Lantern"))
        arxiv.add("2606.00002", title=MATHS, abstract="It is a web agent.", pdf=paper_pdf("Marrow"))
        arxiv.add("2606.00003", title=SCRIPT, abstract=f"We propose {SCRIPT} for tasks.", authors=(SCRIPT,))
        wiki.workspace.ingest()  # in part, since one has no PDF
        succeed(wiki, "ingest", wiki.file("alder.md", note("Alder", "Wren-7B", "9.5")), wiki.file("loss.md", TEX_NOTE))
        succeed(wiki, "query", "What accuracy does Birch reach on TrailBench?", "--save")
        claude.use(patch)
        succeed(wiki, "concept", "explain", "QuayBench")
        succeed(wiki, "table", "Agents", "--origin", "obsidian", "--column", BASE, "--column", SCORE)
        patch.setenv("RESEARCHWIKI_NOW", "2026-06-12T12:00:00Z")
        succeed(wiki, "ingest", wiki.file("birch.md", note("Birch", "Heron-7B", "64.2")), "--writer", "extractive")
        succeed(wiki, "table", "Agents")
        wiki.script, before = SCRIPT, wiki.files()
        with serving(wiki.root) as wiki.url:
            patch.undo()
            yield wiki
    assert wiki.files() == before


@pytest.fixture(scope="package")
def browser():
    if not shutil.which("chromium"):
        pytest.skip("needs chromium")
    expect.set_options(timeout=30_000)
    with chromium() as launched:
        yield launched


@pytest.fixture
def tab(browser):
    """It must log no error, and ask no other host."""
    with browser.new_context(viewport=DESKTOP) as context:
        page, faults = context.new_page(), []
        page.on("pageerror", faults.append)
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("request", lambda request: "//127.0.0.1:" in request.url or faults.append(request.url))
        yield page
        assert faults == []


@pytest.fixture
def visit(tab, served):
    """Loads a view of the shared workspace."""

    def load(view="", size=DESKTOP):
        tab.set_viewport_size(size)
        tab.goto(f"{served.url}/#/{view}")
        settle(tab)
        return tab

    return load
