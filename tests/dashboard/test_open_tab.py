"""A tab that is left open while runs come and fail."""

import subprocess
import sys
from threading import Event

import pytest
from playwright.sync_api import expect

from tests.commands.test_table import note
from tests.support.browser import settle
from tests.support.loopback import Response
from tests.support.serving import serving


@pytest.fixture
def page(tab, wiki, monkeypatch):
    """On an empty workspace, 24 days after the workspace's own today."""
    with monkeypatch.context() as patch:
        patch.setenv("RESEARCHWIKI_NOW", "2026-07-03T12:00:00Z")
        with serving(wiki.root) as url:
            patch.undo()
            tab.clock.install()
            tab.goto(url)
            settle(tab)
            yield tab
            tab.close()


def come_back(page):
    page.evaluate("dispatchEvent(new Event('focus'))")


def test_from_the_first_command_to_new_papers_and_a_warning_without_losing_what_is_typed(page, wiki, monkeypatch):
    expect(page.locator("main")).to_contain_text("researchwiki ingest 2210.03629")
    wiki.workspace.ingest(wiki.file("alder.md", note("Alder")))
    page.clock.fast_forward("01:00")
    expect(page.locator("ol.sources h3")).to_have_text(["Alder"])
    expect(page.locator("#health")).to_contain_text("No run for 24 days")
    expect(page.locator("main .notice")).to_contain_text("researchwiki schedule install")

    page.get_by_role("link", name="Alder").click()
    page.locator(".statement").last.click()
    page.get_by_label("Search").fill("half a ques")
    monkeypatch.setenv("RESEARCHWIKI_NOW", "2026-07-02T11:00:00Z")
    wiki.workspace.ingest(wiki.file("birch.md", note("Birch", "Heron-7B")))
    come_back(page)
    expect(page.locator("#health")).to_contain_text("Ran yesterday")
    expect(page.get_by_label("Search")).to_have_value("half a ques")
    expect(page.get_by_label("Search")).to_be_focused()

    page.get_by_role("link", name="Concepts").click()
    page.get_by_label("Name", exact=True).fill("trail")
    monkeypatch.setenv("RESEARCHWIKI_NOW", "2026-07-03T11:00:00Z")
    wiki.workspace.ingest(wiki.file("cedar.md", note("Cedar", "Wren-7B")))
    come_back(page)
    expect(page.locator("#health")).to_contain_text("Ran today")
    expect(page.get_by_label("Name", exact=True)).to_have_value("trail")
    expect(page.get_by_label("Name", exact=True)).to_be_focused()


def test_a_run_that_fails_or_is_killed_is_in_the_header_and_in_runs(page, wiki, arxiv, monkeypatch):
    page.get_by_role("link", name="Activity").first.click()
    asked, killed = Event(), Event()

    def hang(_request):
        asked.set()
        killed.wait()

    with monkeypatch.context() as patch:
        patch.setattr(arxiv, "respond", hang)
        with subprocess.Popen([sys.executable, "-m", "researchwiki", "-w", wiki.root, "ingest"]) as run:
            assert asked.wait(120)
            run.kill()
        killed.set()
    come_back(page)
    expect(page.locator("#health")).to_contain_text("Run cut short")
    expect(page.locator(".runs li")).to_contain_text("Check the free space and memory")

    monkeypatch.setenv("RESEARCHWIKI_NOW", "2026-06-10T12:00:00Z")
    monkeypatch.setattr(arxiv, "respond", lambda _request: Response("", 503))
    assert wiki.run("ingest").exit_code == 1
    come_back(page)
    expect(page.locator("#health")).to_have_attribute("data-level", "failure")
    expect(page.locator(".runs .badge")).to_have_text(["Failed", "Cut short"])
    expect(page.locator(".runs .notice").first).to_contain_text("503")
