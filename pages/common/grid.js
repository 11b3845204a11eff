// Three things that Streamlit's grid gets wrong: a pasted block, typing, and sorting as text.
// It loads with the page, because its listeners must come before the grid's own.
if (!window.gridGuarded) {
  window.gridGuarded = true;
  const HEADER_PIXELS = 35, SELECTION_MS = 300, PATIENCE_MS = 1500;
  const listen = (kind, listener) => addEventListener(kind, listener, true);
  const swallow = (event) => { event.preventDefault(); event.stopImmediatePropagation(); };
  const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
  const canvas = () => document.querySelector(".st-key-grid canvas");
  const onCanvas = (element) => element.closest?.(".st-key-grid canvas");
  const editor = () => document.querySelector("textarea.gdg-input");
  const press = async (element, key) => {
    element?.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
    await pause(15);
  };
  const until = async (holds) => {
    for (const end = performance.now() + PATIENCE_MS; !holds() && performance.now() < end; ) await pause(5);
  };
  // `column` is the cursor's, if known. `start` is where a run of Tabs began.
  let inGrid = false, moved = 0, column = null, start = null;
  const forget = () => { moved = performance.now(); column = start = null; };
  // The grid tells screen readers which cell is selected, a moment late.
  const selected = async () => {
    await pause(moved + SELECTION_MS - performance.now());
    return document.querySelector(".st-key-grid td[aria-selected=true]")?.id.split("-").slice(2).map(Number);
  };
  listen("pointerup", (event) => event.target.matches?.(".gdg-input") || forget());
  listen("focusin", (event) => { if (event.target !== editor()) inGrid = Boolean(onCanvas(event.target)); });

  // The grid would give a share of the block to the read-only columns, and cut it off at its last row.
  listen("paste", async (event) => {
    const text = event.clipboardData.getData("text/plain");
    if (!(onCanvas(document.activeElement) || (inGrid && editor())) || !/\t|\n./s.test(text)) return;
    swallow(event);
    await press(editor(), "Escape");
    const [at, row] = (await selected()) ?? [0, null];
    window.sendToGrid("pasted", { text, column: at, row });
  });

  // Typing opens no pinned cell, and elsewhere loses the keys that come while an editor opens or closes.
  // So keys wait in a queue, and then act as in a spreadsheet.
  const keys = [];
  const isLetter = (key) => [...key].length === 1;
  listen("keydown", (event) => {
    const { key, target } = event;
    if (!event.isTrusted || !(keys.length || onCanvas(target) || (inGrid && target === editor()))) return;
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

  // The grid would sort 9 above 58, under its blank rows. A header opens the menu that sorts properly instead.
  const onHeader = (event) => {
    const scroller = event.target.closest?.(".st-key-grid .dvn-scroller");
    const resizing = scroller && getComputedStyle(scroller).cursor === "col-resize";
    const y = (event.touches?.[0] ?? event).clientY;
    return scroller && !resizing && y - scroller.getBoundingClientRect().top < HEADER_PIXELS;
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
