from playwright.sync_api import expect

import skelsim

TEXTS = [
    "Where is my parcel?",
    "The printer is out of paper.",
    "WHERE is my parcel?",
    "The printer is not out of paper.",
    "The printer has run out of paper.",
    "Can I pay by card?",
]
TICKETS = "id,text\n" + "".join(f"{10 + row},{text}\n" for row, text in enumerate(TEXTS))


def merges(rows):
    """Each duplicate's id, and that of the row which its duplicate_of points at."""
    return {r["id"]: rows[int(r["duplicate_of"]) - 1]["id"] for r in rows if r["duplicate_of"]}


def librarys_merges(model, **options):
    found = enumerate(
        duplicate.duplicate_of for duplicate in skelsim.dedupe(TEXTS, model, **options)
    )
    return {str(10 + row): str(10 + kept) for row, kept in found if kept is not None}


def row(page, number):
    return page.locator("tbody tr").filter(has=page.locator(f"th:text-is('{number}')"))


def test_duplicate_of_points_at_the_right_rows_after_sorting_and_at_any_threshold(user, model):
    page = user.open("files")
    user.choose("tickets.csv", TICKETS)
    user.run("dedupe")
    for _ in range(2):
        user.sort("id")
    rows = user.downloaded_rows()
    assert [row["id"] for row in rows] == ["15", "14", "13", "12", "11", "10"]
    assert merges(rows) == librarys_merges(model) == {"12": "10", "14": "11"}
    assert rows[1]["duplicate_of_text"] == TEXTS[1]

    page.get_by_label("Threshold").press("End")
    user.await_table("1 duplicate")
    expect(page.locator("#threshold-value")).to_have_text("1.00")
    assert merges(user.downloaded_rows()) == librarys_merges(model, threshold=1) == {"12": "10"}


def test_each_row_stands_beside_its_match_and_can_be_kept_or_merged_by_hand(user):
    page = user.open("files")
    user.choose("tickets.csv", TICKETS)
    user.run("dedupe")
    expect(row(page, 5)).to_contain_text(f"{TEXTS[1]}Merged into row 2")
    expect(row(page, 4)).to_contain_text("Near miss: row 2")
    expect(row(page, 4).locator(".kind").first).to_have_text("negation")

    page.get_by_role("button", name="Keep row 3").press("Enter")
    expect(page.get_by_role("button", name="Keep row 3")).to_be_focused()
    page.get_by_role("button", name="Merge row 4").press("Enter")
    page.get_by_label("Show", exact=True).select_option("All rows")
    # Into one of its own duplicates, which then is the row to keep.
    page.get_by_role("button", name="Merge row 2").press("Enter")
    page.get_by_label("Into the row numbered").fill("5")
    expect(page.locator("#merge-target-text")).to_have_text(TEXTS[4])
    page.keyboard.press("Enter")
    user.await_table("2 duplicates · 4 kept · 3 decided by hand")
    rows = user.downloaded_rows()
    assert merges(rows) == {"11": "14", "13": "14"}
    assert [row["id"] for row in rows if row["by_hand"]] == ["11", "12", "13"]

    page.get_by_role("button", name="Undo the decision on row 2").press("Enter")
    page.get_by_label("Threshold").press("End")
    user.await_table("1 duplicate · 5 kept · 2 decided by hand")
    page.get_by_label("Only the kept rows").check()
    assert [row["id"] for row in user.downloaded_rows()] == ["10", "11", "12", "14", "15"]

    page.locator("#column").select_option(label="id")
    expect(page.locator("#table-box")).to_contain_class("stale")


def test_groups_are_the_librarys_and_follow_a_merge_by_hand(user, model):
    page, want = user.open("files"), skelsim.group(TEXTS, model)
    user.choose("tickets.csv", TICKETS + "16,\n")
    user.run("group")
    expect(page.locator("#summary")).to_have_text(f"7 rows · {len(want.groups)} groups")
    *rows, blank = user.downloaded_rows()
    assert (blank["id"], blank["group"]) == ("16", "")
    for found in rows:
        group = next(group for group in want.groups if int(found["id"]) - 10 in group.rows)
        assert (found["group_size"], found["group_example"]) == (str(group.size), group.example)
    assert rows[0]["text"] == rows[0]["group_example"]
    sizes = [int(found["group_size"]) for found in rows]
    assert sizes == sorted(sizes, reverse=True)

    page.locator("#merge-row-5").click()
    page.get_by_label("Into the row numbered").fill("1")
    page.get_by_role("button", name="Merge them").click()
    user.await_table("1 decided by hand")
    by_id = {found["id"]: found for found in user.downloaded_rows()}
    assert by_id["15"]["group"] == by_id["10"]["group"] == by_id["12"]["group"]
    assert by_id["15"]["group_size"] == "3"
