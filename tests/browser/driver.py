"""Drive the app's pages in Chromium as a person would. Benchmarks import this too."""

import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Browser, Locator, Page, expect, sync_playwright

PROJECTOR = {"viewport": {"width": 1280, "height": 720}}
PHONE = {"viewport": {"width": 390, "height": 740}, "has_touch": True, "is_mobile": True}
PATIENCE_MS = 60_000
_MORE = ("Scenarios", "Kinds of rule", "Studies", "Lesson", "Class", "Experiments")

_IDLE = """() => {
    const app = document.querySelector('[data-testid="stApp"]');
    // Under a dialog, finished work is not drawn until it is closed.
    const working = document.querySelector('[role=dialog] [data-receipt]') ? '' : ', [class*="st-key-working-"]';
    const busy = '[data-stale="true"], [data-testid="stSkeleton"]' + working;
    const idle = app?.dataset.testScriptState === 'notRunning' && app.dataset.testConnectionState === 'CONNECTED'
        && document.querySelector('[data-testid="stElementContainer"]') && !document.querySelector(busy);
    window.idleSince = idle ? window.idleSince ?? performance.now() : undefined;
    return idle && performance.now() - window.idleSince >= window.quietMs;
}"""

# Each message waits, in order, on its way out and on its way in.
_DELAY = """(ms => {
    const send = WebSocket.prototype.send, listen = WebSocket.prototype.addEventListener;
    const later = call => setTimeout(call, ms);
    WebSocket.prototype.send = function (data) {
        const copy = data.slice();
        later(() => this.readyState === WebSocket.OPEN && send.call(this, copy));
    };
    WebSocket.prototype.addEventListener = function (kind, listener, ...rest) {
        listen.call(this, kind, kind === 'message' ? event => later(() => listener(event)) : listener, ...rest);
    };
    window.roundTripMs = 2 * ms;
})(%d)"""


def chromium_path() -> str | None:
    return next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome", "chrome"))), None)


@contextmanager
def chromium() -> Iterator[Browser]:
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium_path())
        try:
            yield browser
        finally:
            browser.close()


def wait_idle(page: Page, quiet_ms: int = 250) -> None:
    """Until no run and no solve has been under way for `quiet_ms`. To time a repaint, wait for its text instead."""
    page.wait_for_timeout(page.evaluate("window.roundTripMs ?? 0"))
    page.evaluate("ms => { window.quietMs = ms; window.idleSince = undefined }", quiet_ms)
    page.wait_for_function(_IDLE, polling=25, timeout=PATIENCE_MS)


def slow_down(page: Page, delay_ms: int = 300) -> Page:
    """Before a visit: delay the network each way."""
    page.add_init_script(_DELAY % delay_ms)
    return page


def click_twice(target: Locator, gap_ms: int) -> None:
    """At one spot, whatever is there by then."""
    target.hover()
    for pause in (gap_ms, 0):
        target.page.mouse.down()
        target.page.mouse.up()
        target.page.wait_for_timeout(pause)
    wait_idle(target.page)


def change_line(page: Page) -> Locator:
    return page.locator("p.change")


def visit(page: Page, url: str) -> Page:
    page.goto(url)
    wait_idle(page)
    return page


def link_to(page: Page, title: str) -> Locator:
    """In the top bar, whose menu is opened if need be."""
    if title in _MORE:
        page.get_by_test_id("stTopNavSection").locator("visible=true").click()
        return page.get_by_test_id("stTopNavDropdownLink").filter(has_text=title)
    return page.get_by_role("link", name=title, exact=True).first


def go_to(page: Page, title: str) -> None:
    link_to(page, title).click()
    wait_idle(page)


def field(page: Page, label: str) -> Locator:
    """On the card."""
    return page.locator(".ncs-card").get_by_role("textbox", name=label, exact=True)


def type_on_card(page: Page, label: str, text: str, *, enter: bool = True) -> None:
    field(page, label).click()
    page.keyboard.press("Control+a")
    page.keyboard.type(text)
    if enter:
        page.keyboard.press("Enter")
        wait_idle(page)


def handle(page: Page, label: str) -> Locator:
    return page.get_by_role("slider", name=label, exact=True)


def button(page: Page | Locator, name: str) -> Locator:
    """By its whole label, whatever its icon."""
    return page.locator("button:visible").filter(has=_page_of(page).get_by_text(name, exact=True))


def click(page: Page, name: str) -> None:
    button(page, name).last.click()
    wait_idle(page)


def choose(page: Page, label: str, option: str) -> None:
    """In a select box."""
    box = page.get_by_role("combobox", name=re.compile(re.escape(label)))
    box.click()
    box.fill(option)
    page.get_by_role("option", name=option, exact=True).click()
    wait_idle(page)


def text_of(element: Page | Locator) -> str:
    """What a person reads, without the invisible marks that keep users' text out of Markdown."""
    return (element.locator("body") if isinstance(element, Page) else element).inner_text().replace("\u2060", "")


def shows(page: Page, text: str) -> None:
    """Wait until the page has this text."""
    has = "text => document.body.innerText.replaceAll('\\u2060', '').includes(text)"
    page.wait_for_function(has, arg=text, polling=20, timeout=PATIENCE_MS)


def headline(page: Page) -> Locator:
    return page.locator(".st-key-headline h2")


def download(page: Page, name: str) -> bytes:
    with page.expect_download(timeout=PATIENCE_MS) as started:
        page.get_by_role("link", name=name).last.click()
    return Path(started.value.path()).read_bytes()


def offer(page: Page, *files: Path) -> None:
    """On the Workbench: put files in the upload box, and stop before opening them."""
    click(page, "Open…")
    page.get_by_role("dialog").locator("input[type=file]").set_input_files(files)
    page.get_by_role("dialog").locator(
        ".st-key-open-it, [data-testid=stAlert], button:disabled:has-text('Open it')"
    ).first.wait_for()
    wait_idle(page)


def upload(page: Page, *files: Path) -> None:
    """On the Workbench: open files as they are read, and wait for their rule."""
    offer(page, *files)
    page.locator(".st-key-open-it button").click()
    expect(page.get_by_role("dialog")).to_have_count(0)
    wait_idle(page)


def edit_dialog_cell(page: Page, row: int, column: int, text: str) -> None:
    """In the grid of columns that a dialog shows. "Read as" takes one of its options."""
    dialog = page.get_by_role("dialog")
    select_cell(page, row, column, within=dialog)
    page.keyboard.press("Enter")
    page.locator("textarea.gdg-input, .glide-select input").fill(text)
    page.keyboard.press("Enter")
    wait_idle(page, 400)


def select_cell(page: Page, row: int, column: int, within: Locator | None = None) -> None:
    """Both count from 0. The Workbench's columns are the name, the rating, the rule's rating, then the criteria."""
    column = column if within else _past_marks(column)
    grid = (within or page.locator(".st-key-grid")).locator("[data-testid=stDataFrame]:visible")
    # The grid ignores a click that comes with no hover before it, and takes one on the selected cell as a wish to edit.
    selected = grid.locator("td[aria-selected=true]")
    in_first_row = selected.evaluate_all("cells => cells.some(cell => cell.id.endsWith('-0'))")
    spot = {"x": 80, "y": 75 if in_first_row else 47}
    grid.hover(position=spot)
    page.wait_for_timeout(150)
    grid.click(position=spot)
    page.wait_for_timeout(50)
    if page.locator("textarea.gdg-input").count():  # a paste has meanwhile put the cursor back there
        page.keyboard.press("Escape")
    expect(grid.locator("canvas:focus-within")).to_have_count(1)
    for key in ["Control+Home", *["ArrowDown"] * row, *["ArrowRight"] * column]:
        page.keyboard.press(key, delay=30)
    expect(selected).to_have_attribute("aria-colindex", str(column + 1))
    expect(selected).to_have_attribute("id", re.compile(f"-{row}$"))


def type_cell(page: Page, text: str) -> None:
    """Into the selected cell. Enter then moves down, as in a spreadsheet."""
    page.keyboard.press("Enter")
    editor = page.locator("textarea.gdg-input")
    expect(editor).to_be_focused()
    editor.fill(text)
    expect(editor).to_have_value(text)
    page.keyboard.press("Enter", delay=30)
    expect(editor).to_have_count(0)
    expect(page.locator(".st-key-grid canvas:focus-within")).to_have_count(1)


def edit_cell(page: Page, row: int, column: int, text: str) -> None:
    select_cell(page, row, column)
    type_cell(page, text)
    wait_idle(page, 400)  # the grid holds an edit back for a moment before it sends it


def cell(page: Page, row: int, column: int) -> Locator:
    """A cell in view, from the grid's copy for screen readers."""
    return page.locator(f'.st-key-grid [data-testid="glide-cell-{_past_marks(column)}-{row}"]')


def free_design(page: Page) -> None:
    """On the Experiments page. Its fields are folded away once the server has run any experiment."""
    click(page, "Run your own")
    page.get_by_text("Free design").click()
    wait_idle(page)
    for folded in page.locator("details:not([open]) summary", has_text="Sizes and methods").all():
        folded.click()


def open_room(page: Page) -> str:
    """As the facilitator: go to the Room page, open the room, and return the participants' link."""
    go_to(page, "Room")
    click(page, "Open the room")
    return participant_link(page)


def go_to_step(page: Page, step: str) -> None:
    """On the Round page."""
    page.get_by_role("radio", name=step, exact=True).click()
    wait_idle(page)


def participant_link(page: Page) -> str:
    return page.locator(".st-key-invitation code").inner_text().strip()


def join(page: Page, link: str, name: str) -> None:
    page.goto(link)
    page.get_by_role("textbox", name="Your name").fill(name)
    button(page, "Join").click()
    shows(page, f"You are {name}")


def vote(page: Page, project: str, label: str) -> None:
    """Wait for the project, tap the rating, and wait until the server has acknowledged it."""
    shows(page, project)
    button(page.locator(".st-key-ballot"), label).click()
    shows(page, f"Your vote: {label}.")


def _past_marks(column: int) -> int:
    """Each criterion's column is followed by one of marks."""
    return max(column, 2 * column - 3)


def _page_of(element: Page | Locator) -> Page:
    return element if isinstance(element, Page) else element.page
