"""The page, in Chromium. With SKELSIM_SCREENSHOTS=DIR, its pictures are kept in that folder."""

import csv
import os
import shutil
from contextlib import ExitStack
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
FLAGS = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
FLAGS += ["--disable-gpu", "--disable-quic", "--no-first-run"]
MARKUP = "<img src=x onerror=alert(1)>"
PAIRS = (
    "id,question,rewrite\n"
    "10,Where is my parcel?,where is my PARCEL?\n"
    f"9,Can I pay by card?,{MARKUP}\n"
    "100,Where is my parcel?,\n"
)

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs chromium on PATH")
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=FLAGS)


@pytest.fixture
def visit(browser, server):
    """Opens a page. The test fails if a script does, or if anything is asked of another host."""
    faults = []

    def only_ours(route):
        faults.append(route.request.url)
        route.abort()

    def opened(path="/", **options):
        page = stack.enter_context(browser.new_context(**options)).new_page()
        page.route(lambda url: not url.startswith(server.url), only_ours)
        page.on("pageerror", faults.append)
        page.goto(server.url + path)
        if path == "/":
            page.get_by_label("API key").fill(server.key)
            page.keyboard.press("Enter")
            expect(page.locator("#result")).to_be_visible()
        return page

    with ExitStack() as stack:
        yield opened
    assert faults == []


def choose_file(page):
    file = {"name": "faq.csv", "mimeType": "text/csv", "buffer": PAIRS.encode()}
    page.locator("#file").set_input_files(file)
    expect(page.locator("#summary")).to_have_text("3 rows")


def column(page, number):
    return page.locator(f"tbody td:nth-of-type({number})")


def test_typing_shows_the_librarys_answer_by_keyboard_alone(visit, model):
    a, b = "The dog chased a cat.", "A cat did not chase the dog."
    page = visit()
    for text in (a, b):
        page.keyboard.press("ControlOrMeta+a")
        page.keyboard.insert_text(text)
        page.keyboard.press("Tab")
    for side, text in (("a", a), ("b", b)):
        words = model.skeleton(text).words
        expect(page.locator(f"#skeleton-{side} .text")).to_have_text([w.text for w in words])
        expect(page.locator(f"#skeleton-{side} .role")).to_have_text(
            [word.role if word.in_skeleton else "" for word in words]
        )
    want = model.compare(a, b)
    expect(page.locator("#score")).to_have_text(f"{want.score:.2f}")
    expect(page.locator("#verdict")).to_have_text(want.verdict.title())
    expect(page.locator("#reasons .kind")).to_have_text([reason.kind for reason in want.reasons])
    expect(page.locator("#links path")).to_have_count(len(want.alignment))
    page.keyboard.press("Enter")
    expect(page.get_by_label("Sentence A")).to_have_value("The tenant sued the landlord in March.")

    page.get_by_label("Sentence A").fill(MARKUP)
    expect(page.locator("#skeleton-a")).to_contain_text("onerror")
    expect(page.locator("main img")).to_have_count(0)
    page.get_by_label("Sentence A").fill("x" * 20_001)
    expect(page.locator("#compare-note")).to_contain_text("the limit is 20,000")
    expect(page.locator("#result")).to_be_hidden()


def test_a_file_is_scored_sorted_downloaded_and_deduplicated(visit, model):
    page = visit()
    choose_file(page)
    expect(page.get_by_label("Second text").locator(":checked")).to_have_text("rewrite")
    page.get_by_role("button", name="Run").press("Enter")
    same = 1 + (model.compare("Can I pay by card?", MARKUP).verdict == "same")
    expect(page.locator("#summary")).to_contain_text(f"3 rows · {same} same · {2 - same} different")
    expect(page.locator("#file-note")).to_contain_text("faq.csv: 1 row has an empty text")
    expect(column(page, 3).nth(1)).to_have_text(MARKUP)
    page.get_by_role("button", name="id", exact=True).press("Enter")
    expect(column(page, 1)).to_have_text(["9", "10", "100"])
    for order in (["9", "10", "100"], ["10", "9", "100"], ["9", "10", "100"]):
        page.get_by_role("button", name="score", exact=True).press("Enter")
        expect(column(page, 1)).to_have_text(order)
    with page.expect_download() as started:
        page.get_by_role("button", name="Download CSV").press("Enter")
    assert started.value.suggested_filename == "faq-score.csv"
    rows = list(csv.DictReader(started.value.path().read_text().splitlines()))
    assert [row["id"] for row in rows] == ["9", "10", "100"]
    assert (rows[0]["rewrite"], rows[1]["score"]) == (MARKUP, "5.0000")

    page.get_by_label("Job").select_option("Find duplicates")
    page.locator("#column").select_option("question")
    page.get_by_role("button", name="Run").click()
    expect(page.locator("#summary")).to_contain_text("3 rows · 1 duplicate")
    expect(column(page, 4)).to_have_text(["", "", "1"])


def test_a_dark_phone_takes_a_dropped_file_and_never_scrolls_sideways(visit):
    page = visit(viewport={"width": 360, "height": 740}, color_scheme="dark")
    page.evaluate(
        """text => {
            const dataTransfer = new DataTransfer();
            dataTransfer.items.add(new File([text], "faq.csv"));
            document.body.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true}));
        }""",
        PAIRS,
    )
    expect(page.locator("#summary")).to_have_text("3 rows")
    expect(page.locator("#canvas")).to_have_class("columns")
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    colour = page.evaluate("getComputedStyle(document.body).backgroundColor")
    assert max(map(int, colour[4:-1].split(","))) < 64


def test_the_api_docs_need_no_other_host(visit, server):
    page = visit("/docs", http_credentials={"username": "", "password": server.key})
    expect(page.locator('[data-path="/v2/rerank"]')).to_be_visible()


def test_the_screenshot_shows_a_whole_comparison(visit, tmp_path):
    page = visit(viewport={"width": 1080, "height": 900}, device_scale_factor=1.5)
    page.get_by_label("Sentence A").blur()
    expect(page.locator("#canvas")).not_to_have_class("columns")
    expect(page.locator(".legend")).to_be_in_viewport(ratio=1)
    card = page.locator("#result").bounding_box()
    page.screenshot(
        path=Path(os.environ.get("SKELSIM_SCREENSHOTS", tmp_path), "page.png"),
        clip={"x": 0, "y": 0, "width": 1080, "height": card["y"] + card["height"] + 40},
    )
