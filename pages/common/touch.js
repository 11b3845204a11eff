// Lets a person drag, type in and click the markup that Python draws. Python has worked out every outcome.
export default ({ data, parentElement, setStateValue }) => {
  const root = parentElement.querySelector(".touch");
  (root.receive ??= wire(root))(data, setStateValue);
};

const LOG_KEPT = 30, PAGE_STEPS = 5;

function wire(root) {
  const [stage, tip] = root.children;
  let latest, send, painted, held = null, log = [], painting = false;
  const read = (element, name) => JSON.parse(element.dataset[name]);
  const on = (kind, selector, listener) =>
    stage.addEventListener(kind, (event) => {
      const element = event.target.closest(selector);
      if (element && !painting) listener(element, event);
    });

  // The whole log travels each time, since two reruns may become one.
  const report = (element, value) => {
    const at = Math.max(Date.now(), (log.at(-1)?.at ?? 0) + 1, latest.seen + 1);
    log = [...log.slice(-LOG_KEPT), { at, act: read(element, "act"), value }];
    root.toggleAttribute("data-unread", true);
    send("log", log);
  };

  // Markup that is older than what the person has done must not replace it, and typing outlasts a repaint.
  const paint = () => {
    const waiting = root.toggleAttribute("data-unread", log.at(-1)?.at > latest.seen);
    const version = `${latest.seen} ${latest.html}`;
    if (held || waiting || version === painted) return;
    const old = stage.contains(document.activeElement) ? document.activeElement : null;
    [painted, painting, tip.hidden] = [version, true, true];
    stage.innerHTML = latest.html;
    painting = false;
    const fresh = old && [...stage.querySelectorAll("[data-act]")].find((each) => each.dataset.act === old.dataset.act);
    fresh?.focus({ preventScroll: true });
    if (fresh && old.dirty) {
      Object.assign(fresh, { value: old.value, dirty: true }).setSelectionRange(old.selectionStart, old.selectionEnd);
    }
  };

  const show = (element, text) => {
    Object.assign(tip, { textContent: text, hidden: false });
    const box = element.getBoundingClientRect(), fits = box.bottom + tip.offsetHeight + 12 < innerHeight;
    tip.style.left = `${Math.max(4, Math.min(box.left - tip.offsetWidth / 2, innerWidth - tip.offsetWidth - 12))}px`;
    tip.style.top = `${fits ? box.bottom + 8 : box.top - tip.offsetHeight - 20}px`;
  };
  const hide = () => { tip.hidden = !held; };
  on("pointerover", "[data-tip]", (element) => held || show(element, element.dataset.tip));
  on("focusin", "[data-tip]:focus-visible", (element) => show(element, element.dataset.tip));
  for (const kind of ["pointerout", "focusout"]) on(kind, "[data-tip]", hide);
  stage.addEventListener("keydown", (event) => { if (event.key === "Escape") tip.hidden = true; });

  // Fields show "≥ 4" at rest, and "4" for typing.
  const commit = (field) => {
    if (field.dirty && field.value !== field.dataset.typed) report(field, (field.dataset.typed = field.value));
    else if (field.value === field.dataset.typed && !root.hasAttribute("data-unread")) field.value = field.defaultValue;
    field.dirty = false;
  };
  on("focusin", "input", (field) => { field.value = field.dataset.typed; field.select(); });
  on("input", "input", (field) => { field.dirty = true; });
  on("focusout", "input", commit);
  on("keydown", "input", (field, { key }) => {
    if (key === "Escape") field.value = field.dataset.typed;
    if (key === "Enter" || key === "Escape") commit(field);
  });

  // A stop is [percent from the left, what to send, its label, the number of its outcome].
  const SLIDER = "[role=slider]";
  const move = (slider, index) => {
    const stops = (slider.stops ??= read(slider, "stops"));
    held ??= { slider, from: Number(slider.ariaValueNow) };
    slider.ariaValueNow = index = Math.max(0, Math.min(index, stops.length - 1));
    const [left, , label, outcome] = stops[index];
    [slider.style.left, slider.ariaValueText] = [`${left}%`, label];
    show(slider, `${slider.ariaLabel}: ${label}\n${read(slider, "outcomes")[outcome]}`);
  };
  const release = (slider) => {
    if (held?.slider !== slider) return;
    if (Number(slider.ariaValueNow) !== held.from) report(slider, slider.stops[slider.ariaValueNow][1]);
    held = null;
    paint();
  };
  const cancel = (slider) => { if (held) move(slider, held.from); release(slider); tip.hidden = true; };
  on("pointerdown", SLIDER, (slider, event) => {
    if (event.button) return;
    slider.setPointerCapture(event.pointerId);
    move(slider, Number(slider.ariaValueNow));
    held.x = event.clientX;
  });
  on("pointermove", SLIDER, (slider, { clientX }) => {
    if (held?.x === undefined || (!held.moved && Math.abs(clientX - held.x) < 3)) return;
    held.moved = true;
    const { left, width } = stage.getBoundingClientRect(), at = (100 * (clientX - left)) / width;
    const distances = slider.stops.map(([percent]) => Math.abs(percent - at));
    move(slider, distances.indexOf(Math.min(...distances)));
  });
  on("keydown", SLIDER, (slider, event) => {
    if (event.key === "Escape") return cancel(slider);
    const steps = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1, Home: -Infinity, End: Infinity };
    const step = { ...steps, PageDown: -PAGE_STEPS, PageUp: PAGE_STEPS }[event.key];
    if (!step) return;
    event.preventDefault();
    move(slider, Number(slider.ariaValueNow) + step);
  });
  for (const kind of ["pointerup", "keyup", "focusout"]) on(kind, SLIDER, release);
  on("pointercancel", SLIDER, cancel);

  // The diagram is one stop for Tab, and the arrows walk through it.
  on("click", "button", (button, { detail }) => detail > 1 || report(button, read(button, "value")));
  on("keydown", "button", (button, event) => {
    const way = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key];
    if (!way) return;
    event.preventDefault();
    const centre = (each) => (({ x, y, width, height }) => [x + width / 2, y + height / 2])(each.getBoundingClientRect());
    const [x, y] = centre(button);
    const distance = (each) => {
      const [dx, dy] = [centre(each)[0] - x, centre(each)[1] - y];
      return dx * way[0] + dy * way[1] > 1 ? Math.abs(dx) + 100 * Math.abs(dy) : Infinity;
    };
    [...stage.querySelectorAll("button")].reduce((best, each) => (distance(each) < distance(best) ? each : best), button).focus();
  });
  on("focusin", "button", (button) => {
    for (const each of stage.querySelectorAll("button")) each.tabIndex = each === button ? 0 : -1;
  });

  return (data, setStateValue) => {
    [latest, send] = [data, setStateValue];
    paint();
  };
}
