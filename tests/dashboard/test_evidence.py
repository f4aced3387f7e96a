import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

pytestmark = pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium")


@pytest.fixture(scope="module")
def browser():
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def page(browser, served):
    """It must log no error, and ask no other host."""
    with browser.new_context(base_url=served.url, viewport={"width": 1280, "height": 800}) as context:
        page, faults = context.new_page(), []
        page.on("pageerror", faults.append)
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("request", lambda request: served.url in request.url or faults.append(request.url))
        yield page
        assert faults == []


def test_today_says_why_and_links_into_obsidian(page):
    page.goto("/")
    row = page.locator("ol.sources > li", has_text="Lantern")
    expect(row).to_contain_text('"web agent" in the title')
    assert "Lantern" in row.locator("a[href^='obsidian://open']").get_attribute("href")
    page.get_by_label("Category").select_option("cs.CL")
    expect(page.locator("ol.sources > li")).to_have_count(1)


def test_by_keyboard_from_a_search_to_the_boxed_evidence(page):
    page.goto("/")
    expect(page.locator("ol.sources")).to_be_visible()
    page.keyboard.press("/")
    page.keyboard.type("episodic memory\n")
    page.locator("figure.answer a").press("Enter")
    page.get_by_role("button", name="success rate of 58.3%").press("Enter")

    evidence = page.get_by_role("complementary", name="Evidence")
    expect(evidence.get_by_role("img", name="Page 1")).to_be_visible()
    expect(evidence.locator(".box").first).to_be_in_viewport()
    for words in ("58.3% on QuayBench", "Evidence quality", "Provenance"):
        expect(evidence).to_contain_text(words)


@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 360)])
def test_every_view_fits_the_screen_in_its_colours(page, served, scheme, width):
    page.emulate_media(color_scheme=scheme)
    page.set_viewport_size({"width": width, "height": 800})
    views = {
        "library": "11 sources",
        "results": "49.2",
        "activity": "Spend",
        f"source/{served.entry('waymark')['id']}": "58.3%",
    }
    for view, words in views.items():
        page.goto(f"/#/{view}")
        expect(page.locator("main")).to_contain_text(words, ignore_case=True)
        assert page.evaluate("document.documentElement.scrollWidth") <= width
    red = int(page.evaluate("getComputedStyle(document.body).color").partition("(")[2].partition(",")[0])
    assert (red > 128) == (scheme == "dark")


def test_a_title_or_quote_stays_text(page, served):
    page.goto("/")
    page.get_by_role("link", name=served.script, exact=True).click()
    expect(page.locator("h1")).to_have_text(served.script)
    expect(page.locator("blockquote")).to_contain_text("<script>")
    assert page.locator("main script, main img[src=x]").count() == 0


def test_a_quote_that_goes_on_overleaf_is_marked_on_both_pages(page, served):
    def with_more_pieces(route):
        paper = route.fetch().json()
        for evidence in (evidence for claim in paper["claims"] for evidence in claim["evidence"]):
            lines = [(1, 700), (1, 712), (2, 80)]
            evidence.update(page=1, pieces=[{"page": n, "box": [72, top, 300, top + 10]} for n, top in lines])
        route.fulfill(json=paper)

    source = served.entry("waymark")["id"]
    page.route(f"**/sources/{source}", with_more_pieces)
    page.goto(f"/#/source/{source}")
    page.get_by_role("button", name="success rate of 58.3%").first.click()
    evidence = page.get_by_role("complementary", name="Evidence")
    expect(evidence.locator(".box")).to_have_count(2)
    evidence.get_by_role("button", name="Page 2").click()
    expect(evidence.locator(".box")).to_have_count(1)
