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


def audited(visit, views, size):
    """Each must fit the screen, with no serious finding from axe. Returns their texts."""
    texts = []
    for view, words in views.items():
        page = visit(view, size)
        expect(page.locator("main")).to_contain_text(words)
        settle(page)
        assert page.evaluate("document.documentElement.scrollWidth") <= size["width"], view
        assert serious_findings(page) == [], view
        texts.append(page.locator("main").text_content())
    return texts


def is_dark(page):
    return int(page.evaluate("getComputedStyle(document.body).color").partition("(")[2].partition(",")[0]) > 128


def test_every_view_is_sound_and_survives_reload_and_back(tab, visit, views):
    for text in reversed(audited(visit, views, DESKTOP)):
        expect(tab.locator("main")).to_have_text(text)
        assert not is_dark(tab)
        tab.reload()
        expect(tab.locator("main")).to_have_text(text)
        tab.go_back()


def test_every_view_is_sound_on_a_dark_phone(tab, visit, views):
    tab.emulate_media(color_scheme="dark")
    audited(visit, views, PHONE)
    assert is_dark(tab)
    tab.get_by_label("Switch between light and dark").press("Enter")
    assert not is_dark(tab)
