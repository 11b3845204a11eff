// Three things that Streamlit's grid gets wrong: a pasted block, the first keys typed into a cell, and sorting as text.
// It loads with the page, because its listeners must come before the grid's own.
if (!window.gridGuarded) {
  window.gridGuarded = true;
  const HEADER_PIXELS = 35, SELECTION_MS = 300, OPENING_MS = 1500;
  const listen = (kind, listener) => addEventListener(kind, listener, true);
  const swallow = (event) => { event.preventDefault(); event.stopImmediatePropagation(); };
  const onCanvas = (event) => event.target.closest?.(".st-key-grid canvas");
  const press = (element, key) => element.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
  const state = { keys: null, opened: 0, mine: false };

  listen("focusin", (event) => {
    if (!event.target.matches(".gdg-input")) state.mine = Boolean(onCanvas(event));
    else if (state.keys) setTimeout(replay, 0, event.target);
  });

  // The grid would give a share of the block to the read-only column, and cut it off at its last row.
  listen("paste", (event) => {
    const editor = state.mine && event.target.matches?.(".gdg-input") && event.target;
    const text = event.clipboardData.getData("text/plain");
    if (!(editor || document.activeElement.closest(".st-key-grid canvas")) || !/\t|\n./s.test(text)) return;
    swallow(event);
    if (editor) press(editor, "Escape");
    // The grid tells screen readers which cell is selected, a moment late.
    setTimeout(() => {
      const cell = document.querySelector(".st-key-grid td[aria-selected=true]")?.id.split("-");
      window.sendToGrid("pasted", { text, column: Number(cell?.[2] ?? 0), row: cell ? Number(cell[3]) : null });
    }, SELECTION_MS);
  });

  // Typing opens no pinned cell, and elsewhere the keys that come before the editor has opened are lost.
  listen("keydown", (event) => {
    if (!event.isTrusted || !(onCanvas(event) || (state.keys && state.mine))) return;
    if (performance.now() - state.opened > OPENING_MS) state.keys = null;
    const letter = [...event.key].length === 1 && !event.metaKey && (!event.ctrlKey || event.altKey);
    if (state.keys && (letter || ["Enter", "Tab", "Backspace"].includes(event.key))) {
      swallow(event);
      state.keys.push(event.key);
    } else if (letter && event.key !== " " && onCanvas(event)) {
      swallow(event);
      Object.assign(state, { keys: [event.key], opened: performance.now() });
      press(event.target, "Enter");
    }
  });
  const replay = (editor) => {
    const keys = state.keys ?? [];
    state.keys = null;
    editor.select();
    for (const [at, key] of keys.entries()) {
      if (key === "Backspace") document.execCommand("delete");
      else if ([...key].length === 1) document.execCommand("insertText", false, key);
      else return close(editor, key, keys.slice(at + 1));
    }
  };
  const close = (editor, key, rest) => {
    Object.assign(state, { keys: rest, opened: performance.now() });
    setTimeout(press, 20, editor, key);
    setTimeout(() => {
      if (state.keys?.length) press(document.querySelector(".st-key-grid canvas"), "Enter");
      else state.keys = null;
    }, 120);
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
