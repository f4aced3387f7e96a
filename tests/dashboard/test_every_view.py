import pytest
from playwright.sync_api import expect

from tests.support.browser import DESKTOP, PHONE, serious_findings, settle

VIEWS = {
    "": "Changed in your wiki",
    "library": "13 sources",
    "library?q=What+is+episodic+memory": "fits best",
    "source/waymark-episodic-memory-for-tool-using-agents?at=r0": "58.3%",
    "concepts": "Explained",
    "concept/concept:quaybench": "In brief",
    "results": "49.2",
    "dataset/quaybench": "Measured alike",
    "conflict/{conflict}": "What each says",
    "questions": "Standing questions",
    "question/{question}": "How it changed",
    "table/table:agents?sort=-3&at=alder.0": "Wren-7B",
    "activity": "Spend",
}


@pytest.fixture
def views(served):
    index = served.exported("index.json")
    ids = {"conflict": index["conflicts"][0]["id"], "question": index["questions"][0]["id"]}
    return {view.format(**ids): words for view, words in VIEWS.items()}


@pytest.mark.parametrize(("scheme", "size"), [("light", DESKTOP), ("dark", PHONE)], ids=["desktop", "dark phone"])
def test_every_view_fits_the_screen_in_its_colours_with_no_serious_finding(tab, visit, views, scheme, size):
    tab.emulate_media(color_scheme=scheme)
    for view, words in views.items():
        page = visit(view, size)
        expect(page.locator("main")).to_contain_text(words)
        settle(page)
        assert page.evaluate("document.documentElement.scrollWidth") <= size["width"], view
        assert serious_findings(page) == [], view
    red = int(page.evaluate("getComputedStyle(document.body).color").partition("(")[2].partition(",")[0])
    assert (red > 128) == (scheme == "dark")


def test_every_view_survives_reload_and_back(visit, views):
    shown = []
    for view, words in views.items():
        page = visit(view)
        expect(page.locator("main")).to_contain_text(words)
        settle(page)
        shown.append(page.locator("main").text_content())
    for text in reversed(shown):
        expect(page.locator("main")).to_have_text(text)
        page.reload()
        expect(page.locator("main")).to_have_text(text)
        page.go_back()
