from playwright.sync_api import expect

from tests.support.browser import PHONE, settle

LOW = {"width": 1280, "height": 400}


def rows(page):
    return page.locator("ol.sources > li")


def test_a_day_says_why_and_links_into_obsidian(visit):
    page = visit("?date=2026-06-09")
    row = rows(page).filter(has_text="Lantern")
    expect(row).to_contain_text('"web agent" in the title')
    assert "Lantern" in row.locator("a[href^='obsidian://open']").get_attribute("href")
    page.get_by_label("Category").select_option("cs.CL")
    expect(rows(page)).to_have_count(1)


def test_the_arrows_skip_empty_days_and_the_field_agrees_with_the_list(visit):
    page = visit()
    field = page.get_by_label("Day", exact=True)
    for side, day, sources in (("before", 9, 5), ("before", 8, 7), ("after", 9, 5), ("after", 12, 1)):
        page.get_by_label(f"The day {side}").press("Enter")
        expect(page.locator("h1")).to_contain_text(f" {day} June 2026")
        expect(field).to_have_value(f"2026-06-{day:02}")
        expect(rows(page)).to_have_count(sources)
    expect(page.get_by_label("The day after")).to_be_disabled()

    field.press("Backspace")
    page.locator("h1").click()
    expect(field).to_have_value("2026-06-12")
    field.press_sequentially("06082026\n")
    expect(rows(page)).to_have_count(7)


def test_a_malformed_date_gives_a_message_and_todays_list(visit):
    for date in ("soon", "2026-02-31"):
        page = visit(f"?date={date}")
        expect(page.get_by_role("alert")).to_contain_text(f"“{date}” is no day")
        expect(rows(page)).to_contain_text(["Birch"])


def test_a_word_finds_only_the_papers_that_hold_it_and_is_marked(visit):
    page = visit("library?q=verifiers")
    expect(page.get_by_role("status")).to_contain_text("3 sources match")
    titles = sorted(rows(page).locator("h3").all_inner_texts())
    assert [title.partition(":")[0] for title in titles] == ["Gatewren", "Thriftwing", "TidyLoop"]
    for row in rows(page).all():
        expect(row.locator("mark").first).to_contain_text("verif", ignore_case=True)
    expect(page.locator("figure.answer")).to_have_count(0)


def test_an_answer_has_its_page_and_opens_it(visit):
    page = visit("library?q=What success rate does Waymark reach on QuayBench?")
    expect(page.locator("h1")).to_contain_text("QuayBench?")
    expect(page.locator("figure.answer")).to_contain_text("58.3%")
    page.locator("figure.answer").get_by_role("button", name="p. ").click()
    expect(page.locator(".box").first).to_be_in_viewport()


def test_a_new_search_starts_at_the_top(visit):
    page = visit("library?q=agent", LOW)
    for words in ("agent", "success"):
        rows(page).last.scroll_into_view_if_needed()
        page.keyboard.press("/")
        page.keyboard.type(f"{words}\n")
        expect(page.get_by_role("heading", level=1, name=words)).to_be_in_viewport()


def test_back_returns_to_the_row(visit):
    page = visit("library", LOW)
    link = rows(page).last.locator("h3 a")
    link.scroll_into_view_if_needed()
    place, title = link.bounding_box(), link.inner_text()
    link.click()
    expect(page.locator("h1")).to_have_text(title)
    page.go_back()
    expect(link).to_be_focused()
    settle(page)
    assert link.bounding_box() == place


def test_a_phone_shows_health_and_cost(visit, served):
    page = visit("library", PHONE)
    expect(page.locator("#health")).to_contain_text("Run done in part")
    expect(page.locator("#health .cost")).to_contain_text(f"${sum(row['cost_usd'] for row in served.audit):.2f}")
    expect(page.locator("#health")).to_be_in_viewport(ratio=1)
