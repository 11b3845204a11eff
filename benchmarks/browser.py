"""The real app in Chromium, on the loopback address. Each time runs from the action until the answer is on screen."""

import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import psutil
from playwright.sync_api import Page

from benchmarks.features import SIZES, clean_and_noisy
from benchmarks.measure import FIRST_SEED, Rows, duration, planted, timed
from ncs_core.learning import Settings, warm_up
from ncs_core.problem import Table
from ncs_core.server.visitors import participant_link
from ncs_core.store.keys import digest
from ncs_core.store.store import Store
from ncs_core.study import Study
from ncs_core.tables import write_table
from tests.browser import driver
from tests.browser.server import Server

_MORE_SIZES = {"25+35 × 8": (8, 25, 35, 2), "60×8": (8, 60, 0, 2), "100,000 × 9": (9, 100_000, 0, 4)}

# The page notes when the user acts and when its last run ends, so that the driver's own delays do not count.
STOPWATCH = """
const watch = window.watch = {};
for (const kind of ['pointerup', 'keydown']) addEventListener(kind, () => { watch.acted = performance.now() }, true);
const busy = '[data-stale="true"], [data-testid="stSkeleton"], [class*="st-key-working-"]';
// A tooltip is no repaint, and nor is the hidden copy of its cells that a grid updates later for screen readers.
const within = (node, selector) => (node.closest ? node : node.parentElement)?.closest(selector);
const visible = node => within(node, '[data-testid="stMain"]') && !within(node, 'canvas');
new MutationObserver(changes => {
    const drew = changes.some(each => each.type !== 'attributes' && visible(each.target));
    if (document.querySelector('.ncs-card')) watch.card ??= performance.now();
    if (drew || document.querySelector(busy)) watch.changed = performance.now();
}).observe(document, {subtree: true, childList: true, characterData: true, attributeFilter: ['data-stale']});
"""


def repaint(page: Page, act: Callable[[], object]) -> float:
    """From the last click or key of `act` to the last change of the page."""
    act()
    driver.wait_idle(page, 500)
    seconds = float(page.evaluate("(watch.changed - watch.acted) / 1000"))
    assert seconds > 0, "the page did not answer"
    return seconds


def _tour(page: Page, clean: Path, noisy: Path, table: Table) -> Iterator[tuple[str, float]]:
    def click(name: str) -> float:
        return repaint(page, driver.button(page, name).last.click)

    def link(name: str) -> float:
        return repaint(page, driver.link_to(page, name).click)

    def enter(label: str, text: str) -> float:
        box = page.get_by_role("textbox", name=label).first
        box.fill(text)
        return repaint(page, lambda: box.press("Enter"))

    def edit(row: int, column: int, text: str) -> float:
        driver.select_cell(page, row, column)
        return repaint(page, lambda: driver.type_cell(page, text))

    driver.offer(page, clean)
    yield "Open a table and learn its rule", repaint(page, page.locator(".st-key-open-it button").click)
    yield "Edit a score", median(edit(row, 3, f"0.{row + 2}") for row in range(3))
    edits = []
    for row in range(3):
        edits.append(edit(row, 1, "2" if table.lowest[row] != 1 else "1"))
        driver.click(page, "Undo")
    yield "Edit a rating, which moves the rule", median(edits)
    yield "Undo", click("Undo")
    yield "Learn the rule", click("Learn the rule")
    page.locator(".stage [role=slider]:not(.parked)").first.focus()
    keys = ["ArrowRight", "ArrowLeft", "ArrowLeft", "ArrowRight", "ArrowRight"]
    yield "Move a threshold", median(repaint(page, partial(page.keyboard.press, key)) for key in keys)
    driver.click(page, "Drop")
    yield "Hasse diagram", click("Hasse diagram")
    driver.click(page, "Profiles")
    if len(table) < 10_000:
        yield "Projects: one project", link("Projects")
        yield "Projects: what to discuss next", click("What to discuss next")
        driver.click(page, "One project")
        driver.go_to(page, "Portfolio")
        yield "Portfolio: selection and budget curve", enter("Amount", str(len(table) // 8))
        yield "Kinds of rule", link("Kinds of rule")
        driver.go_to(page, "Workbench")
        driver.upload(page, noisy)
        yield "Conflicts and repairs", link("Conflicts")
        yield "Apply a repair", repaint(page, driver.button(page, "Apply").first.click)
        driver.go_to(page, "Workbench")


def actions() -> Rows:
    warm_up()  # so that the server loads the compiled sampler, as it does on every start but the first
    columns: dict[str, dict[str, str]] = {}
    with TemporaryDirectory() as name, driver.chromium() as browser:
        folder = Path(name)
        for number, (size, shape) in enumerate(sorted((SIZES | _MORE_SIZES).items(), key=lambda size: size[1][1])):
            tables = clean_and_noisy(shape, FIRST_SEED)
            paths = [folder / f"{kind}.csv" for kind in ("clean", "noisy")]
            for table, path in zip(tables, paths, strict=True):
                write_table(table, path)
            began = time.perf_counter()
            with Server(folder / str(number)) as server:
                started = time.perf_counter() - began
                page = browser.new_context(**driver.PROJECTOR).new_page()
                page.add_init_script(STOPWATCH)
                driver.visit(page, server.url).locator(".js-plotly-plot").wait_for()
                card, whole = page.evaluate("[watch.card / 1000, watch.changed / 1000]")
                times = {"Start the server": started, "First page: the card": card, "First page: all of it": whole}
                page.wait_for_timeout(3000)
                times |= dict(_tour(page, *paths, tables[0]))
                memory = psutil.Process(server.process.pid).memory_info().rss >> 20
                columns[size] = {action: duration(seconds) for action, seconds in times.items()}
                columns[size]["Server's memory at the end"] = f"{memory} MB"
                page.close()
    yield "In the browser", *columns
    for action in next(iter(columns.values())):
        yield action, *(column.get(action, "") for column in columns.values())


def room() -> Rows:
    with TemporaryDirectory() as name, driver.chromium() as browser, Server(Path(name), share=True) as server:
        table = planted(9, 600, FIRST_SEED, noise=0.3)
        store = Store(server.data / "studies.sqlite")
        owner = digest(store.facilitator.key())
        number = store.create(owner, Study("Noise", table, Settings(prefer="closest", time_limit=900))).id
        store.rooms.invite(owner, number)
        phones = [browser.new_context(**driver.PHONE).new_page() for _ in range(12)]
        for seat, phone in enumerate(phones):
            driver.join(
                phone, participant_link(server.url, store.rooms.room(owner, number).invitation), f"Voter {seat}"
            )
        host = browser.new_context(**driver.PROJECTOR).new_page()
        host.goto(server.facilitator_link)
        driver.shows(host, "Still searching for a closer rule")
        host.get_by_role("link", name="Room").click()
        waits, kept = [], 0
        for project in table.names[100:105]:
            store.rooms.discuss(owner, number, project)
            for page in (*phones, host):
                driver.shows(page, project)
            driver.shows(host, "0 of 12 participants voted")
            # Every phone taps at the same instant.
            moment = time.time() + 2
            for phone in phones:
                tap = "(button, at) => { setTimeout(() => button.click(), at - Date.now()) }"
                driver.button(phone.locator(".st-key-ballot"), "★★").evaluate(tap, moment * 1000)
            time.sleep(moment - time.time())
            waits.append(timed(driver.shows, host, "12 of 12 participants voted")[0])
            kept += len(store.rooms.room(owner, number).ballots.cast)
        assert store.latest(owner).study.proof_due, "the proof ended before the voting did"
        store.database.close()
    yield "12 participants voting at once during a proof", "Votes kept", "Until all 12 are on screen: median", "Slowest"
    yield f"{len(waits)} rounds", f"{kept} of {12 * len(waits)}", duration(median(waits)), duration(max(waits))
