import re

from playwright.sync_api import expect

from tests.support.browser import PHONE, pdf_of, printed_in_box, settle

WAYMARK = "source/waymark-episodic-memory-for-tool-using-agents"


def evidence(page):
    return page.get_by_role("complementary", name="Evidence")


def chosen(page):
    return page.locator("[data-at][aria-expanded=true]")


def test_every_number_of_every_results_table_opens_its_own_cell(visit, served):
    tried = 0
    for dataset in ("quaybench", "fernqa", "patchyard"):
        page = visit(f"dataset/{dataset}")
        expect(page).to_have_title(re.compile(dataset, re.IGNORECASE))
        for number in page.locator("button.number").all():
            number.dispatch_event("click")
            settle(page)
            source = number.get_attribute("data-at").partition(".")[0]
            assert printed_in_box(page, pdf_of(served.root, source)) == (number.inner_text(), True)
            tried += 1
    comparisons = [served.exported(f"comparisons/{name}") for name in served.files("export/comparisons")]
    assert tried == sum(len(table["rows"]) for each in comparisons for table in each["tables"]) > 20


def test_a_point_of_the_plot_opens_its_row(visit):
    page = visit("dataset/quaybench")
    early, late = (page.get_by_title(name).first for name in ("Waymark: 58.3", "Gatewren: 64.7"))
    assert early.bounding_box()["x"] < late.bounding_box()["x"]
    assert early.bounding_box()["y"] > late.bounding_box()["y"]
    late.click()
    expect(chosen(page)).to_have_text("64.7")
    expect(evidence(page).locator("td.used")).to_have_text("64.7")


def test_by_keyboard_from_a_search_to_the_boxed_evidence_which_a_reload_keeps(visit):
    page = visit()
    page.keyboard.press("/")
    page.keyboard.type("What does episodic memory improve?\n")
    page.locator("figure.answer a").press("Enter")
    page.get_by_role("button", name="success rate of 58.3%").last.press("Enter")
    statement = chosen(page).get_attribute("id")
    page.reload()

    expect(chosen(page)).to_have_id(statement)
    expect(chosen(page)).to_be_focused()
    expect(evidence(page).get_by_role("img", name="Page")).to_be_visible()
    expect(evidence(page).locator(".box").first).to_be_in_viewport()
    for words in ("58.3% on QuayBench", "Evidence quality", "Provenance"):
        expect(evidence(page)).to_contain_text(words)


def test_on_a_phone_the_evidence_covers_the_view_and_gives_back_its_place(visit):
    page = visit(WAYMARK, PHONE)
    statement = page.locator("section .statement").last
    statement.scroll_into_view_if_needed()
    place = statement.bounding_box()
    assert page.evaluate("scrollY") > 0
    for leave in (page.go_back, page.get_by_role("button", name="Close the evidence").click):
        statement.click()
        expect(page.get_by_role("dialog").locator(".box").first).to_be_in_viewport()
        leave()
        expect(evidence(page)).to_have_count(0)
        expect(statement).to_be_focused()
        assert (statement.bounding_box(), "at=" in page.url) == (place, False)


def test_keys_step_through_statements_and_zoom_on_the_box(visit):
    page = visit(WAYMARK)
    for key, place in (("j", 1), ("ArrowDown", 2), ("k", 1)):
        page.keyboard.press(key)
        expect(page.locator(".statement").nth(place)).to_have_attribute("aria-expanded", "true")
    settle(page)
    width = page.locator(".sheet").bounding_box()["width"]
    page.keyboard.press("+")
    page.get_by_role("button", name="Zoom in").click()
    assert round(page.locator(".sheet").bounding_box()["width"] / width, 1) == 2
    expect(page.locator(".box").first).to_be_in_viewport()


def test_a_quote_that_goes_on_overleaf_is_marked_on_both_pages(tab, visit):
    def with_more_pieces(route):
        paper = route.fetch().json()
        for each in (each for claim in paper["claims"] for each in claim["evidence"]):
            lines = [(1, 700), (1, 712), (2, 80)]
            each.update(page=1, pieces=[{"page": n, "box": [72, top, 300, top + 10]} for n, top in lines])
        route.fulfill(json=paper)

    tab.route("**/sources/waymark*", with_more_pieces)
    page = visit(WAYMARK)
    page.get_by_role("button", name="success rate of 58.3%").first.click()
    expect(evidence(page).locator(".box")).to_have_count(2)
    evidence(page).get_by_role("button", name="Page 2").click()
    expect(evidence(page).locator(".box")).to_have_count(1)


def test_a_notes_quote_stands_in_its_text(visit):
    page = visit("source/alder")
    page.get_by_role("button", name="frozen Wren-7B").first.click()
    expect(evidence(page).locator("mark")).to_have_text("Its base model is a frozen Wren-7B.")
    expect(evidence(page).locator("blockquote")).to_have_text(re.compile(r"^Alder is a .* on TrailBench\.$", re.DOTALL))


def test_maths_is_typeset_and_a_name_keeps_its_underscore(visit):
    page = visit("library")
    expect(page.locator("h3", has_text="Steps").locator("sup")).to_have_text("2")
    page.get_by_role("link", name="Halved loss").click()
    statements = page.locator("ul.statements").first
    expect(statements.locator("math mfrac msub")).to_have_text("αt")
    expect(statements.locator("sub")).to_have_text(["2", "2"])
    expect(statements).to_contain_text("top_k")
    expect(page.locator("main")).not_to_contain_text("$")


def test_a_conflict_has_both_quotes_both_set_ups_and_what_differs(tab, visit):
    def with_set_ups(route):
        conflict = route.fetch().json()
        shots = {side["source"]: f"{5 * number}-shot" for number, side in enumerate(conflict["sides"])}
        sides = [side | {"setup": {"Model": "Otter-7B", "Shots": shots[side["source"]]}} for side in conflict["sides"]]
        two_pairs = {"sides": [sides[0], sides[0], sides[1], sides[1]], "pairs": [[0, 2], [1, 3]]}
        route.fulfill(json=conflict | two_pairs | {"differences": [{"aspect": "Shots", "values": shots}]})

    page = visit("results")
    page.get_by_role("link", name="PlainLoop on QuayBench").click()
    expect(page.locator(".sides > li blockquote:last-of-type")).to_contain_text(["41.5", "49.2"])
    expect(page.locator("main")).to_contain_text("Nothing differs that the quoted passages state")
    page.locator(".sides .cite").last.click()
    expect(evidence(page).locator("td.used")).to_have_text("49.2")

    tab.route("**/conflicts/*", with_set_ups)
    page.reload()
    expect(page.locator(".sides .amount")).to_have_text(["41.5", "49.2", "41.5", "49.2"])
    expect(page.locator(".setups tbody td")).to_have_text(["0-shot", "5-shot", "Otter-7B", "Otter-7B"])
    expect(page.locator("main")).to_contain_text("What differs: shots.")


def test_a_title_or_quote_stays_text(visit, served):
    page = visit("?date=2026-06-09")
    page.get_by_role("link", name=served.script, exact=True).click()
    expect(page.locator("h1")).to_have_text(served.script)
    expect(page.locator("blockquote")).to_contain_text("<script>")
    assert page.locator("main script, main img[src=x]").count() == 0


def test_the_mornings_changes_lead_to_the_question_and_its_evidence(visit):
    page = visit()
    expect(page.locator(".news li")).to_contain_text(["Birch reaches an accuracy of 64.2%", "New rows: Birch"])
    page.get_by_role("link", name="What accuracy does Birch reach").click()
    expect(page.locator("main")).to_contain_text("no model has read")
    expect(evidence(page).locator("mark")).to_have_text("Birch reaches an accuracy of 64.2% on TrailBench.")


def test_the_readers_table_sorts_by_amount_and_each_cell_opens_its_evidence(visit):
    page = visit("questions")
    page.get_by_role("link", name="Agents").press("Enter")
    page.get_by_role("link", name="What accuracy?").focus()
    for order in (["9.5% ¶", "64.2% ¶", "not stated"], ["64.2% ¶", "9.5% ¶", "not stated"]):
        page.keyboard.press("Enter")
        expect(page.locator("table.readers td:last-child")).to_have_text(order)
    expect(page.locator("button.cell")).to_have_count(4)
    for cell in page.locator("button.cell").all():
        cell.press("Enter")
        expect(evidence(page).locator("mark")).to_contain_text(cell.inner_text().removesuffix(" ¶"))


def test_each_sentence_of_an_explanation_opens_its_paper(visit, served):
    (first, *_) = sentences = served.exported("explanations/concept--quaybench.json")["sentences"]
    page = visit("concepts")
    page.get_by_role("link", name="Explained").click()
    expect(page.locator(".sentences li")).to_contain_text([each["text"] for each in sentences])
    page.locator(".sentences .cite").first.click()
    expect(evidence(page).locator("blockquote").first).to_have_text(first["evidence"][0]["quote"])
    expect(evidence(page).locator(".box").first).to_be_in_viewport()
