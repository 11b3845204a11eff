"""Every page opens on every degenerate table."""

import pytest
from playwright.sync_api import expect

from tests.browser import driver

HEADER = "Project,a,b,Rating\nscale,max,peak,* < ** < ***\n"
TABLES = {
    "no projects": "",
    "no ratings": "x,1,2,\ny,3,,\n",
    "one rating": "x,1,2,**\ny,3,,\n",
    "all equal": "x,1,1,**\ny,1,1,**\nz,1,1,**\n",
}
PAGES = {
    "Workbench": ["Use points instead", "Hasse diagram", "In words", "Length", "Beliefs", "What if", "Profiles"],
    "Projects": [],
    "Conflicts": [],
    "Scenarios": [],
    "Portfolio": [],
    "Kinds of rule": [],
    "Room": [],
}


@pytest.mark.parametrize("rows", TABLES.values(), ids=list(TABLES))
def test_no_page_fails(page, tmp_path, rows):
    (path := tmp_path / "table.csv").write_text(HEADER + rows)
    driver.upload(page, path)
    for title, views in PAGES.items():
        driver.go_to(page, title)
        for view in ["What to discuss next"] if title == "Projects" and "**" in rows else views:
            if view != "Use points instead" or driver.button(page, view).count():
                driver.click(page, view)
            expect(page.get_by_test_id("stException")).to_have_count(0)
        expect(page.get_by_test_id("stException")).to_have_count(0)
        expect(page.locator("h2, h3, [data-testid=stAlert]").first).to_be_visible()
