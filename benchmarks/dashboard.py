"""Presses every number of a workspace's results tables in Chromium, and audits each kind of view with axe.

Run: python -m benchmarks.dashboard WORKSPACE
What a box holds is read from the PDF at the place that the browser drew it, and not from the record.
"""

import json
import re
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import quote

from playwright.sync_api import Page

from tests.support.browser import DESKTOP, PHONE, chromium, pdf_of, printed_in_box, serious_findings, settle
from tests.support.serving import serving

LISTS = ("", "library", "library?q=retrieval", "concepts", "results", "questions", "activity")
ITEMS = {
    "source": "sources",
    "concept": "concepts",
    "conflict": "conflicts",
    "table": "tables",
    "question": "questions",
}
OF_EACH_KIND = 3
FIGURE = re.compile(r"\d[\d,]*(?:\.\d+)?|\.\d+")


def load(page: Page, address: str) -> None:
    page.goto("about:blank")
    page.goto(address)
    settle(page)


def pressed_numbers(page: Page, root: Path) -> Iterator[str]:
    for number in page.locator("button.number").all():
        number.click()
        settle(page)
        key, value = number.get_attribute("data-at") or "", FIGURE.findall(number.inner_text())
        printed, is_in_view = "", False
        if page.locator(".box.first").count():
            printed, is_in_view = printed_in_box(page, pdf_of(root, key.partition(".")[0]))
        if not is_in_view or value[0] not in FIGURE.findall(printed):
            outcome = "missed"
        elif cell := page.locator("tbody td.used").all_inner_texts():
            outcome = "its cell" if FIGURE.findall(printed) == FIGURE.findall(cell[0]) else "not just its cell"
        else:
            outcome = "its sentence or row"
        if outcome != "its cell":
            print(f"  {outcome}: {key} is {number.inner_text()}, and the box holds {printed[:80]!r}")
        yield outcome


def views(index: dict[str, Any], datasets: list[str]) -> Iterator[str]:
    yield from LISTS
    yield from datasets[:OF_EACH_KIND]
    for view, listed in ITEMS.items():
        yield from (f"{view}/{quote(each['id'], safe='')}" for each in index[listed][:OF_EACH_KIND])


if __name__ == "__main__":
    root = Path(sys.argv[1])
    index = json.loads((root / "export/index.json").read_bytes())
    datasets = list(dict.fromkeys(f"dataset/{each['dataset_key']}" for each in index["comparisons"]))
    with serving(root) as url, chromium() as browser:
        page, outcomes = browser.new_page(viewport=DESKTOP), Counter[str]()
        for dataset in datasets:
            load(page, f"{url}/#/{dataset}")
            outcomes.update(pressed_numbers(page, root))
        print(f"{outcomes.total()} numbers on {len(datasets)} pages open: {dict(outcomes)}")
        for size, scheme in ((DESKTOP, "light"), (DESKTOP, "dark"), (PHONE, "light"), (PHONE, "dark")):
            page, faults = browser.new_page(viewport=size, color_scheme=scheme), {}
            for view in views(index, datasets):
                load(page, f"{url}/#/{view}")
                is_too_wide = page.evaluate("document.documentElement.scrollWidth") > size["width"]
                faults[view] = [*serious_findings(page), *["too wide"] * is_too_wide]
            print(f"{size['width']} px, {scheme}: {len(faults)} views", {v: f for v, f in faults.items() if f})
