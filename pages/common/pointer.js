// What only the browser can see or do: a click that is the second of a pair, typing that is unsent, and moving on.
if (!window.pointerGuarded) {
  window.pointerGuarded = true;
  const ACTS = '[class*="st-key-act-"]';
  const REPEAT_MS = 600, UNDO_REPEAT_MS = 300, REPEAT_PIXELS = 12, GRID_MS = 400, PAUSE_MS = 700;
  // How long to wait for the server where a value may have changed, and where it has.
  const PATIENCE_MS = 2000, LONG_PATIENCE_MS = 15000;
  const receipts = () => [...document.querySelectorAll("[data-receipt]")].map((each) => each.dataset.receipt).join();
  const inGrid = (element) => element?.closest('[data-testid="stDataFrame"], .gdg-input');
  const inForm = (element) => element?.closest('[data-testid="stForm"]');
  let last = null, typed = null, dirty = false, lastGrid = null, closing = null, field = null, before;

  // A grid holds an edit back for a moment, and a change of page drops the values that the server has not yet read.
  const entered = (grid) => {
    const now = performance.now();
    // A form sends nothing until it is submitted, so no receipt will come.
    const changed = dirty && field?.value !== before;
    const patience = grid && inForm(lastGrid) ? GRID_MS : changed ? LONG_PATIENCE_MS : PATIENCE_MS;
    before = field?.value;
    const latest = Math.max(now + patience, unsent() ? typed.latest : 0);
    typed = { earliest: now + (grid ? GRID_MS : 0), latest, receipts: receipts() };
    dirty = false;
  };
  const unsent = () => {
    const now = performance.now();
    if (document.querySelector(".touch[data-unread]")) return true;
    return typed && now < typed.latest && (now < typed.earliest || receipts() === typed.receipts);
  };
  const listen = (kind, listener) => addEventListener(kind, listener, true);
  listen("focusin", (event) => {
    const grid = event.target.closest('[data-testid="stDataFrame"]');
    lastGrid = grid ?? lastGrid;
    if (event.target !== field && event.target.matches("textarea, input[type=text]:not([role])")) {
      field = event.target;
      before = field.value;
    }
    // A grid that is redrawn takes the focus from its own open editor.
    const editor = document.querySelector("textarea.gdg-input");
    if (grid && editor !== closing) editor?.focus();
  });
  listen("input", (event) => {
    dirty = !inForm(event.target) && !event.target.closest(".touch"); // touch.js knows what the server has read
    // These send their value at once, so its receipt comes before the next click.
    if (dirty && ["checkbox", "radio", "file"].includes(event.target.type)) entered(false);
  });
  listen("paste", (event) => inGrid(event.target) && entered(true));
  listen("keydown", (event) => {
    const grid = inGrid(event.target);
    // The grid's editor starts a timer at every key, and drops the edit if one is still waiting when Enter comes.
    if (event.target.matches(".gdg-input")) {
      if (["Enter", "Tab", "Escape"].includes(event.key)) closing = event.target;
      else event.stopPropagation();
    }
    if ((grid || dirty) && ["Enter", "Tab", ...(grid ? ["Delete", "Backspace"] : [])].includes(event.key)) entered(grid);
  });
  // A phone's Done key, or a change of window, sends a box's text with no key or click.
  listen("focusout", ({ target }) => dirty && target === field && !inGrid(target) && entered(false));
  listen("pointerdown", () => {
    closing = document.querySelector(".gdg-input");
    if (closing || dirty) entered(closing);
  });

  // A member may close the page at any moment, so their comment is sent at each pause and not only when it is left.
  let pause;
  listen("input", ({ target }) => {
    if (!target.matches(".st-key-own-vote textarea")) return;
    const send = new KeyboardEvent("keydown", { key: "Enter", keyCode: 13, ctrlKey: true, bubbles: true });
    clearTimeout(pause);
    pause = setTimeout(() => dirty && target.dispatchEvent(send), PAUSE_MS);
  });

  listen("animationstart", ({ target }) => target.matches(".st-key-working-way a") && target.click());
  // The lesson's steps are one page, which would keep its place.
  listen("click", ({ target }) => target.closest(".st-key-next-step button") && target.closest("section").scrollTo(0, 0));

  listen("click", (event) => {
    if (!event.isTrusted) return;
    const control = event.target.closest(`${ACTS} button, a[data-testid$="Link"], a[data-testid$="NavLink"], a[data-testid*="LinkButton"]`);
    const key = [...(control?.closest(ACTS)?.classList ?? [])].find((each) => each.startsWith("st-key-act-"));
    // By then another button may have moved under the pointer. Undo is meant to be pressed again and again.
    const gap = key?.includes("-again-") ? UNDO_REPEAT_MS : REPEAT_MS;
    const near = last && Math.hypot(event.clientX - last.clientX, event.clientY - last.clientY) < REPEAT_PIXELS;
    const repeated = key && near && event.timeStamp - last.timeStamp < gap;
    if (!repeated) last = event;
    if (!control || !(repeated || unsent())) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    const replay = () => {
      if (unsent()) return setTimeout(replay, 25);
      // What was typed was refused: the reason must be seen before anything acts without it.
      if (document.querySelector('[data-refused="True"]')) return;
      (key ? document.querySelector(`.${key} button`) : control)?.click();
      entered(false); // another click that was held must wait for this one
    };
    if (!repeated) replay();
  });
}
