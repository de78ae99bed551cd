import shutil

import pytest
from playwright.sync_api import sync_playwright

import skelsim

MARKUP = "<img src=missing.png onerror=alert(1)> & <b>bold</b>"


@pytest.mark.filterwarnings("ignore::skelsim.SkelsimWarning")
def test_in_a_browser_the_report_marks_the_words_keeps_text_as_text_and_loads_nothing(tmp_path):
    old = f"Fees {MARKUP} due\n\nThe goods ship from Leeds. Pay within 30 days."
    new = f"Fees {MARKUP} due\n\nThe goods ship from Leeds! Pay within 60 days.\n\n{MARKUP}\u202e."
    result = skelsim.diff(old, new, skelsim.load("base", threads=1))
    report = tmp_path / "report.html"
    report.write_text(result.to_html(MARKUP, "new.md"), encoding="utf-8")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        requests = []
        page.on("request", lambda request: requests.append(request.url))
        page.goto(report.as_uri())
        assert page.locator("h2").all_inner_texts() == [
            "Changes of meaning 2",
            "Reworded 1",
            "The whole document",
        ]
        document = page.locator("#document")
        assert document.locator("h3").inner_text() == f"Fees {MARKUP} due"
        assert document.locator("span.changed").count() == 1
        assert document.locator(".changed del").all_inner_texts() == ["30"]
        assert document.locator(".changed ins").all_inner_texts() == ["60"]
        assert "number: 30 days → 60 days" in document.locator(".note.changed").inner_text()
        assert document.locator(".added ins").inner_text() == MARKUP + "\\u202e."
        assert (page.title(), page.locator("img").count()) == (f"{MARKUP} → new.md", 0)
        page.set_viewport_size({"width": 360, "height": 700})
        assert page.evaluate("document.documentElement.scrollWidth") == 360
        assert requests == [report.as_uri()]
