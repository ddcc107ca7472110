// Records keys and fingers. It depends on nothing, so it can be copied into any page.
//
// Times are the events' own, in milliseconds since 1970, and not those at which a busy page got to them.

/**
 * @typedef {object} Keystroke
 * @property {string} key The event's `key`, or "Unidentified" while an input method has the keys.
 * @property {number} press
 * @property {number | null} release Null if it was never seen, as when the focus left first.
 * @property {boolean} gap Whether the time since the keystroke before means nothing.
 */

/**
 * @typedef {object} Typing
 * @property {Keystroke[]} keystrokes In the order of their presses.
 * @property {number} inserted How often text came without keys: pasted, dropped, filled in or suggested.
 */

/** @typedef {[time: number, finger: number, x: number, y: number, pressure: number, width: number, height: number]} Point */

/**
 * @typedef {object} Gesture From the first finger's landing until the last one lifts.
 * @property {Point[]} points Places are CSS pixels in the viewport, and fingers count from 0.
 * @property {boolean} cancelled Whether it was cut off before that.
 */

/** A longer gesture is cut into parts, so that each fits into one upload. */
const MOST_POINTS = 2000;
/** A key that has given no sign for this many milliseconds has lost its release. */
const LONGEST_SILENCE = 5000;

const round = (/** @type {number} */ value) => Math.round(value * 1000) / 1000;
const timeOf = (/** @type {Event} */ event) => round(performance.timeOrigin + event.timeStamp);

/**
 * Records what is typed into a field, until `signal` aborts.
 * @param {HTMLInputElement | HTMLTextAreaElement} field
 * @param {AbortSignal} [signal]
 */
export function captureKeys(field, signal) {
  /** @type {Keystroke[]} */
  const keystrokes = [];
  /** @type {Map<string, {keystroke: Keystroke, seen: number}>} The keys that are down, by physical key. */
  const down = new Map();
  let [inserted, gap, awaitsInput, previous, composed] = [0, true, false, "", ""];
  const target = /** @type {HTMLElement} */ (field);
  const physical = (/** @type {KeyboardEvent} */ event) => event.code || event.key;

  target.addEventListener(
    "keydown",
    (event) => {
      // Autofill sends a keydown that has no key.
      if (!event.isTrusted || !event.key) return;
      awaitsInput = true;
      const held = down.get(physical(event));
      if (event.repeat) {
        if (held) held.seen = event.timeStamp;
        return;
      }
      // An input method has the keys, unless it only puts an accent on a letter.
      const isAccent = event.key === "Dead" || previous === "Dead";
      const key =
        (event.keyCode === 229 && !isAccent) || event.key === "Process"
          ? "Unidentified"
          : event.key;
      previous = event.key === "Shift" ? previous : event.key;
      const keystroke = { key, press: timeOf(event), release: null, gap };
      keystrokes.push(keystroke);
      // macOS reports Caps Lock as down for as long as its light is on.
      if (key !== "CapsLock" || !navigator.userAgent.includes("Mac"))
        down.set(physical(event), { keystroke, seen: event.timeStamp });
      gap = false;
    },
    { signal },
  );

  // On the window, since the focus may move on to the next field before a key comes up.
  window.addEventListener(
    "keyup",
    (event) => {
      const held = event.isTrusted && down.get(physical(event));
      if (!held) return;
      held.keystroke.release = timeOf(event);
      down.delete(physical(event));
      // macOS sends no release for a key that comes up while Command is held.
      if (event.key === "Meta") down.clear();
    },
    { signal, capture: true },
  );

  target.addEventListener(
    "input",
    (event) => {
      const [kind, text] = event instanceof InputEvent ? [event.inputType, event.data] : ["", ""];
      const isComposed = /Composition/.test(kind);
      const isTyped = isComposed
        ? awaitsInput || (text ?? "").length <= composed.length
        : kind === "insertText" && awaitsInput && [...(text ?? "")].length <= 1;
      if (!isTyped && !/^(delete|history|insertLineBreak)/.test(kind)) {
        [inserted, gap] = [inserted + 1, true];
      }
      composed = isComposed ? (text ?? composed) : "";
      awaitsInput = false;
    },
    { signal },
  );

  target.addEventListener("blur", () => (gap = true), { signal });
  window.addEventListener("blur", () => down.clear(), { signal });

  return {
    /** Whether a key is still down. */
    isBusy: () => down.size > 0,
    /**
     * Takes the keystrokes that are complete, or with `all` those that are not too.
     * @returns {Typing}
     */
    take(all = false) {
      for (const [key, { seen }] of down) {
        if (all || performance.now() - seen > LONGEST_SILENCE) down.delete(key);
      }
      const places = [...down.values()].map(({ keystroke }) => keystrokes.indexOf(keystroke));
      const typing = {
        keystrokes: keystrokes.splice(0, Math.min(keystrokes.length, ...places)),
        inserted,
      };
      inserted = 0;
      return typing;
    },
  };
}

/**
 * Records every finger and pen on an element, until `signal` aborts. Give the element
 * `touch-action: none`, or the browser takes gestures over to scroll.
 * @param {HTMLElement} element
 * @param {AbortSignal} [signal]
 */
export function captureTouch(element, signal) {
  /** @type {Gesture[]} */
  const gestures = [];
  /** @type {Map<number, number>} The number of each finger that is down, by pointer id. */
  const down = new Map();
  /** @type {Gesture} */
  let open = { points: [], cancelled: false };
  /** @type {PointerEvent[]} The last event of each finger while it touched. */
  const contacts = [];
  let landed = 0;

  function close() {
    if (open.points.length > 0) gestures.push(open);
    open = { points: [], cancelled: false };
    if (down.size === 0) landed = 0;
  }

  function cancel() {
    down.clear();
    open.cancelled = true;
    close();
  }

  /** @param {PointerEvent} event */
  function record(event) {
    if (!event.isTrusted || event.pointerType === "mouse") return;
    if (event.type === "pointerdown") down.set(event.pointerId, Math.min(landed++, 255));
    const finger = down.get(event.pointerId);
    if (finger === undefined) return;
    // The browser reports once a frame, and keeps the moves in between. It offers them only over HTTPS
    // and on loopback.
    const moves = event.type === "pointermove" ? (event.getCoalescedEvents?.() ?? []) : [];
    // A cancellation has no place of its own.
    for (const own of event.type === "pointercancel" ? [] : moves.length > 0 ? moves : [event]) {
      // A finger that has lifted has neither pressure nor size, so it keeps its last.
      if (event.type !== "pointerup") contacts[finger] = own;
      const [{ clientX, clientY }, { pressure, width, height }] = [own, contacts[finger]];
      open.points.push([
        timeOf(own),
        finger,
        round(clientX),
        round(clientY),
        round(pressure),
        round(width),
        round(height),
      ]);
    }
    open.cancelled ||= event.type === "pointercancel";
    if (event.type === "pointerup" || event.type === "pointercancel") down.delete(event.pointerId);
    if (down.size === 0 || open.points.length >= MOST_POINTS) close();
  }

  element.addEventListener("pointerdown", record, { signal });
  for (const type of /** @type {const} */ (["pointermove", "pointerup", "pointercancel"])) {
    window.addEventListener(type, record, { signal });
  }
  window.addEventListener("blur", cancel, { signal });

  return {
    /** Whether a finger is still down. */
    isBusy: () => down.size > 0,
    /**
     * Takes the gestures that are complete, or with `all` the one under way too.
     * @returns {Gesture[]}
     */
    take(all = false) {
      if (all) cancel();
      return gestures.splice(0);
    },
  };
}

/** The step of the browser's clock in milliseconds. Privacy modes raise it, up to 100. */
export function clockStep() {
  let step = Infinity;
  for (
    let tries = 0, start = performance.now();
    tries < 20 && performance.now() - start < 150;
    tries++
  ) {
    const before = performance.now();
    let after = before;
    for (let spins = 0; after === before && spins < 5e6; spins++) after = performance.now();
    if (after > before) step = Math.min(step, after - before);
  }
  return Number.isFinite(step) ? round(step) : null;
}
