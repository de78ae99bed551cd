"""The Documents and Check views."""

import pytest
from playwright.sync_api import expect

import skelsim

FILLER = " ".join(f"Room {number} is on the north side of the building." for number in range(12))
OLD = f"# Rent 🙂\n\nPay within 30 days. {FILLER}\n\n# Pets\n\nDogs are welcome. <b>No</b> noise."
NEW = f"# Rent 🙂\n\nPay within 60 days. {FILLER}\n\n# Pets\n\n<b>No</b> noise."
SOURCE = "🙂 The shop opens at nine. Dogs are not allowed inside. Tea costs two dollars."
ANSWER = "The shop opens at nine. Dogs are allowed inside. The owner collects old stamps."


def test_two_versions_are_read_side_by_side_from_change_to_change(user, model):
    page = user.open("documents")
    page.get_by_label("Old version").fill(OLD)
    page.get_by_label("New version").fill(NEW)
    page.get_by_role("button", name="Find the changes").press("Enter")
    expect(page.locator("#changes-summary")).to_have_text("2 changes of meaning")
    want = skelsim.diff(OLD, NEW, model).changes
    expect(page.locator("#changes .tag")).to_have_text([change.kind for change in want])
    expect(page.locator("#changes del")).to_have_text(["30", "Dogs are welcome."])
    expect(page.locator("#changes ins")).to_have_text(["60"])

    page.get_by_role("button", name="unchanged words").click()
    for side, text in enumerate((OLD, NEW), 1):
        shown = page.locator(f"#changes .prose:nth-of-type({side})").all_text_contents()
        assert " ".join(shown).split() == text.split()
    for key, place, words in [("n", 1, "30 days"), ("n", 2, "Dogs"), ("p", 1, "30 days")]:
        page.keyboard.press(key)
        expect(page.locator("#change-place")).to_have_text(f"{place} of 2")
        expect(page.locator("#changes [aria-current]")).to_contain_text(words)
        expect(page.locator("#changes [aria-current]")).to_be_in_viewport()
    page.get_by_label("New version").fill(OLD)
    expect(page.locator("#documents-result")).to_contain_class("stale")


def test_dropped_files_lose_their_markup_and_keep_their_places(user):
    page = user.open("documents")
    user.drop("#old", **{"terms.rtf": r"{\rtf1 Pay.}"})
    expect(page.locator("#documents-view .error")).to_contain_text("terms.rtf is an RTF file")
    user.drop("#old", **{"old.md": OLD})
    user.drop("#new", **{"blank.txt": " "})
    expect(page.locator("#documents-view .error")).to_have_text(
        "blank.txt has no text. Paste its text instead."
    )
    user.drop("#new", **{"new.html": f"<h1>Rent 🙂</h1>\n\n\n\n<p>Pay within 60 days. {FILLER}"})
    expect(page.locator(".long-text small").nth(0)).to_contain_text("old.md")
    expect(page.locator(".long-text small").nth(1)).to_contain_text("new.html")
    page.get_by_role("button", name="Find the changes").click()
    expect(page.locator("#changes .changed .about small")).to_have_text("line 5, Rent 🙂")
    expect(page.locator("#changes")).not_to_contain_text("<")


def test_each_sentence_has_its_verdict_and_its_evidence_a_click_away(user, model):
    page = user.open("check")
    page.get_by_label("Source", exact=True).fill(SOURCE)
    page.get_by_label("Answer", exact=True).fill(ANSWER)
    page.get_by_role("button", name="Check the answer").click()
    expect(page.locator("#check-summary")).to_have_text(
        "3 sentences · 1 supported · 1 contradicted · 1 unsupported"
    )
    colours = set()
    for sentence in skelsim.check([SOURCE], [ANSWER], model)[0].sentences:
        control = page.get_by_role("button", name=f"{sentence.text} ({sentence.verdict})")
        control.press("Enter")
        expect(page.locator("#check-source mark")).to_have_text(sentence.evidence)
        expect(page.locator("#check-detail .kind")).to_have_text([r.kind for r in sentence.reasons])
        colours.add(control.evaluate("control => getComputedStyle(control).textDecorationColor"))
    assert len(colours) == 3


@pytest.mark.parametrize(("view", "route"), [("documents", "diff"), ("check", "check")])
def test_a_long_job_shows_progress_and_can_be_cancelled(user, view, route):
    page = user.open(view)
    page.route(f"**/v1/{route}", lambda _: None)
    with page.expect_request(f"**/v1/{route}"):
        page.get_by_role("button", name="Try an example").click()
    expect(page.get_by_role("progressbar")).to_be_visible()
    page.get_by_role("button", name="Cancel").click()
    expect(page.locator(f"#{view}-note")).to_have_text("Cancelled.")
    expect(page.locator(f"#{view}-result")).to_be_hidden()
