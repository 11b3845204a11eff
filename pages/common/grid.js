// What Streamlit's grid gets wrong: a pasted block, typing, its place on the page, and sorting as text.
// It loads with the page, because its listeners must come before the grid's own.
if (!window.gridGuarded) {
  window.gridGuarded = true;
  const HEADER_PIXELS = 35, SELECTION_MS = 300, PATIENCE_MS = 1500, SERVER_MS = 15000;
  const listen = (kind, listener) => addEventListener(kind, listener, true);
  const swallow = (event) => { event.preventDefault(); event.stopImmediatePropagation(); };
  const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
  const canvas = () => document.querySelector(".st-key-grid canvas");
  const scroller = () => document.querySelector(".st-key-grid .dvn-scroller");
  const onCanvas = (element) => element.closest?.(".st-key-grid canvas");
  const editor = () => document.querySelector("textarea.gdg-input");
  const press = async (element, key) => {
    element?.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
    await pause(15);
  };
  const until = async (holds, ms = PATIENCE_MS) => {
    for (const end = performance.now() + ms; !holds() && performance.now() < end; ) await pause(5);
  };
  const scrolled = () => ({ top: scroller().scrollTop, left: scroller().scrollLeft });
  const receipt = () => document.querySelector("[data-receipt]")?.dataset.receipt;
  const answered = (before) => receipt() !== before && document.querySelector("[data-test-script-state=notRunning]");
  // `column` is the cursor's, if known. `start` is where a run of Tabs began.
  let inGrid = false, moved = 0, column = null, start = null;
  const forget = () => { moved = performance.now(); column = start = null; };
  // The grid tells screen readers which cell is selected, a moment late.
  const cursor = () => document.querySelector(".st-key-grid td[aria-selected=true]")?.id.split("-").slice(2).map(Number);
  const selected = () => pause(moved + SELECTION_MS - performance.now()).then(cursor);
  listen("pointerdown", (event) => { inGrid &&= Boolean(event.target.closest(".st-key-grid, .gdg-input")); });
  listen("pointerup", (event) => event.target.matches?.(".gdg-input") || forget());
  listen("focusin", (event) => { if (event.target !== editor()) inGrid = Boolean(onCanvas(event.target)); });

  // The grid would give a share of the block to the read-only columns, and cut it off at its last row.
  listen("paste", (event) => {
    const text = event.clipboardData.getData("text/plain");
    const ours = onCanvas(document.activeElement) || (inGrid && (keys.length || editor()));
    if (!ours || !/\t|\n./s.test(text)) return;
    swallow(event);
    if (keys.push({ text }) === 1) typeAll();
  });
  // A paste brings a new grid. Keys wait for it, and it gets the old one's cursor.
  const paste = async (text) => {
    await press(editor(), "Escape");
    let at = await selected(), place = scrolled();
    const before = receipt();
    window.sendToGrid("pasted", { text, column: at?.[0] ?? 0, row: at?.[1] ?? null });
    await until(() => {
      if (cursor() && cursor().join() !== at?.join()) [at, place] = [cursor(), scrolled()];
      return !inGrid || answered(before);
    }, SERVER_MS);
    await until(() => !cursor(), 2 * SELECTION_MS);
    if (!inGrid || document.querySelector("[role=dialog]")) return keys.splice(1);
    if (cursor() || !at) return;
    const since = moved, clicked = () => moved !== since || !inGrid;
    const cell = () => document.querySelector(`.st-key-grid #glide-cell-${at.join("-")}`);
    await until(() => clicked() || (scroller()?.scrollTo(place), cell()));
    // A grid that gets the focus first selects a cell of its own choice.
    if (!clicked()) canvas()?.querySelector("td")?.focus({ preventScroll: true });
    await until(cursor);
    if (!clicked()) cell()?.focus({ preventScroll: true });
    await until(() => clicked() || cursor()?.join() === at.join());
    if (!clicked()) scroller()?.scrollTo(place);
    if (!inGrid || (!clicked() && cursor()?.join() !== at.join())) keys.splice(1); // better lost than in another cell
    forget();
  };

  // Undo brings a new grid too. Keys that follow a click in the old one wait, and the new one gets that click.
  let acting = null;
  listen("click", ({ target }) => {
    if (!target.closest?.('[class*="st-key-act-"] button')) return;
    const before = receipt();
    const own = (acting = until(() => answered(before), SERVER_MS).then(() => acting === own && (acting = null)));
  });
  const names = () => [...canvas()?.querySelectorAll('td[id^="glide-cell-0-"]') ?? []].map((each) => each.textContent).join();
  listen("pointerup", (event) => {
    if (!(acting && event.isTrusted && event.target.closest?.(".st-key-grid .dvn-scroller")) || onHeader(event)) return;
    const { left, top } = scroller().getBoundingClientRect();
    const click = { x: event.clientX - left, y: event.clientY - top, grid: canvas(), place: scrolled(), rows: names() };
    inGrid = true;
    if (keys.push({ click }) === 1) typeAll();
  });
  const clickAgain = async ({ x, y, grid, place, rows }) => {
    await acting;
    await until(() => canvas() !== grid, SELECTION_MS);
    if (canvas() === grid && cursor()) return;
    await until(() => (scroller()?.scrollTo(place), names() === rows));
    if (!inGrid || names() !== rows) return keys.splice(1); // better lost than in another project
    const { left, top } = scroller().getBoundingClientRect();
    const at = { clientX: left + x, clientY: top + y, bubbles: true, pointerType: "mouse" };
    for (const kind of ["pointermove", "pointerdown", "pointerup"]) {
      scroller().dispatchEvent(new PointerEvent(kind, at));
      await pause(15);
    }
    await until(() => cursor() && onCanvas(document.activeElement));
  };

  // Typing opens no pinned cell, and elsewhere loses the keys that come while an editor opens or closes.
  // So keys wait in a queue, and then act as in a spreadsheet.
  const keys = [];
  const isLetter = (key) => [...key].length === 1;
  listen("keydown", (event) => {
    const { key, target } = event;
    if (!event.isTrusted || !(onCanvas(target) || (inGrid && (keys.length || target === editor())))) return;
    const plain = !event.metaKey && (!event.ctrlKey || event.altKey) && !event.isComposing;
    const closes = ["Enter", "Tab"].includes(key) && !event.shiftKey;
    const opens = isLetter(key) && key !== " " && !editor();
    const waits = keys.length && (isLetter(key) || key === "Backspace" || key.startsWith("Arrow"));
    const ours = closes && (keys.length || editor() || start !== null || key === "Tab");
    if (plain && (opens || waits || ours)) {
      if (key === "Tab" && !keys.length && !editor() && column >= lastColumn()) return forget();
      swallow(event);
      if (keys.push(key) === 1) typeAll();
    } else if (!editor() && key !== "Shift") forget();
  });
  const lastColumn = () => {
    let last = canvas()?.querySelector("table")?.ariaColCount - 1;
    while (readOnlyColumns.includes(last)) last--;
    return last;
  };
  const typeAll = async () => {
    for (; keys.length; keys.shift()) await type(keys[0]).catch(console.error);
  };
  const type = async (key) => {
    if (key.text) return paste(key.text);
    if (key.click) return clickAgain(key.click);
    if (key === "Enter" || key === "Tab") return leave(key);
    if (!isLetter(key)) {
      if (key === "Backspace" && editor()) return document.execCommand("delete");
      if (!editor()) await press(canvas(), key).then(forget);
      return;
    }
    if (!editor()) await open();
    if (editor()) document.execCommand("insertText", false, key);
  };
  const open = async () => {
    await press(canvas(), "Enter");
    await until(() => document.activeElement === editor());
    editor()?.select();
  };
  // Tab passes the read-only columns, and Enter goes back to where the Tabs began.
  const leave = async (key) => {
    if (key === "Enter" && !editor() && start === null) return open();
    if (key === "Tab") start ??= column ??= (await selected())?.[0] ?? 0;
    await press(editor() ?? canvas(), editor() ? key : { Tab: "ArrowRight", Enter: "ArrowDown" }[key]);
    await until(() => !editor() && onCanvas(document.activeElement));
    if (key === "Enter") {
      for (; start !== null && column > start; column--) await press(canvas(), "ArrowLeft");
      start = null;
    } else if (readOnlyColumns.includes((column = Math.min(column + 1, canvas().querySelector("table").ariaColCount - 1)))) {
      const back = column > lastColumn();
      await press(canvas(), back ? "ArrowLeft" : "ArrowRight");
      column += back ? -1 : 1;
    }
    moved = performance.now();
  };

  // The rule above the table changes height with an edit, and must not move another row under the pointer.
  let top = null;
  const steady = new ResizeObserver(() => {
    const page = document.querySelector("[data-testid=stMain]"), grid = document.querySelector(".st-key-grid");
    const now = grid && grid.getBoundingClientRect().top + page.scrollTop;
    if (inGrid && now && top && page.scrollTop) page.scrollTop += now - top;
    top = now;
  });
  listen("focusin", () => steady.observe(document.querySelector("[data-testid=stMainBlockContainer]")));

  // The grid would sort 9 above 58, under its blank rows. A header opens the menu that sorts properly instead.
  const onHeader = (event) => {
    const over = event.target.closest?.(".st-key-grid .dvn-scroller");
    const resizing = over && getComputedStyle(over).cursor === "col-resize";
    const y = (event.touches?.[0] ?? event).clientY;
    return over && !resizing && y - over.getBoundingClientRect().top < HEADER_PIXELS;
  };
  for (const kind of ["pointerdown", "mousedown", "touchstart"]) {
    listen(kind, (event) => onHeader(event) && event.stopImmediatePropagation());
  }
  listen("click", (event) => {
    if (!onHeader(event)) return;
    swallow(event);
    document.querySelector(".st-key-sorting button")?.click();
  });
}
