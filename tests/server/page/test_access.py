"""The keyboard, axe-core and a phone. With SKELSIM_SCREENSHOTS=DIR, pictures are kept there."""

import os
from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from .conftest import BROWSER

TICKETS = "id,text\n1,The tap leaks.\n2,the tap leaks.\n3,The tap does not leak.\n"


def tour(user):
    """By keyboard alone, get a result in each view. Yields each view's name."""
    page = user.open()

    def press(role, name, key="Enter"):
        user.tab_to(page.get_by_role(role, name=name, exact=True))
        page.keyboard.press(key)

    def go_to(view):
        # Back to the top of the page, as a key for the browser's own bar would take it.
        page.get_by_role("link", name="Compare").focus()
        press("link", view)
        expect(page).to_have_title(f"{view} · skelsim")

    press("button", "Negation")
    expect(page.locator("#result:not(.stale) .kind").first).to_have_text("negation")
    yield "compare"
    go_to("Documents")
    press("button", "Try an example")
    expect(page.locator("#documents-result")).to_be_focused()
    press("button", "Next change")
    expect(page.locator("#change-place")).to_contain_text("1 of")
    yield "documents"
    go_to("Check")
    press("button", "Try an example")
    expect(page.locator("#check-result")).to_be_focused()
    expect(page.locator("#check-summary")).to_contain_text("1 contradicted · 1 unsupported")
    user.tab_to(page.locator(".claim").first)
    page.keyboard.press("Space")
    expect(page.locator("#check-source mark")).to_contain_text("opens at nine")
    yield "check"
    go_to("Files")
    user.tab_to(page.locator("#file"))
    user.drop("body", **{"tickets.csv": TICKETS})
    user.await_table("3 rows")
    press("button", "Run")
    expect(page.locator("#table-box")).to_be_focused()
    press("button", "Keep row 2", "Space")
    user.await_table("1 decided by hand")
    yield "files"


def serious_faults(page):
    found = Axe().run(page).response["violations"]
    serious = (fault for fault in found if fault["impact"] in ("serious", "critical"))
    return [(fault["id"], node["html"]) for fault in serious for node in fault["nodes"]]


def test_every_view_works_by_keyboard_and_axe_finds_nothing_serious(user):
    for view in tour(user):
        assert serious_faults(user.page) == [], view


def test_a_dark_phone_never_scrolls_sideways_and_axe_finds_nothing_serious(new_user, server):
    with new_user(server, viewport={"width": 360, "height": 740}, color_scheme="dark") as user:
        for view in tour(user):
            assert user.page.evaluate("document.documentElement.scrollWidth") <= 360, view
            assert serious_faults(user.page) == [], view


@pytest.mark.skipif(
    BROWSER == "firefox", reason="its screenshot adds a style that the page forbids"
)
def test_the_screenshots_show_a_whole_comparison_and_a_whole_review(new_user, server, tmp_path):
    folder = Path(os.environ.get("SKELSIM_SCREENSHOTS", tmp_path))
    tickets = Path(__file__).parents[3] / "examples" / "tickets.csv"

    def photograph(name, result):
        card = page.locator(result).bounding_box()
        clip = {"x": 0, "y": 0, "width": 1200, "height": card["y"] + card["height"] + 16}
        page.screenshot(path=folder / name, clip=clip, caret="initial")

    with new_user(
        server, viewport={"width": 1200, "height": 1100}, device_scale_factor=1.5
    ) as user:
        page = user.open()
        page.locator("#a").blur()
        expect(page.locator("#canvas")).not_to_have_class("columns")
        expect(page.locator(".legend")).to_be_in_viewport(ratio=1)
        photograph("page.png", "#compare-view")
        page.get_by_role("link", name="Files").click()
        user.choose(tickets.name, tickets.read_text())
        user.run("dedupe")
        expect(user.column("Decision").last).to_be_in_viewport(ratio=0.9)
        photograph("review.png", "#files-view")
