// Makes one press one act: the second half of a double tap does nothing, whatever it lands on.

/** A press that follows another within this time is taken for part of it. */
export const DOUBLE_PRESS_MS = 700;
/** A press on something that has been on show for less than this was meant for what was there. */
const REACTION_MS = 250;

const RECENT_MS = 20_000; // a slow answer may change the page this long after the press

let last = { at: Number.NEGATIVE_INFINITY };
let shieldTimer = 0;

/** Starts to note presses, and to drop those on a shield or a disabled button. */
export function guardPresses() {
  addEventListener(
    "click",
    (event) => {
      if (event.target.closest(".tap-shield, button[aria-disabled=true]")) {
        event.preventDefault();
        event.stopPropagation();
      } else {
        last = { at: performance.now(), x: event.clientX, y: event.clientY, tap: event.detail > 0 };
      }
    },
    { capture: true },
  );

  addEventListener("mousedown", (event) => {
    if (event.target.matches(".tap-shield")) event.preventDefault(); // or it would take the focus
  });

  // A key that is held down presses a button once.
  addEventListener("keydown", (event) => {
    if (event.repeat && event.key === "Enter" && !event.target.matches("textarea")) {
      event.preventDefault();
    }
  });
}

/** Returns how long from now a control that has just changed should ignore presses. */
export const settlingMs = (pressedAt = last.at) =>
  Math.max(REACTION_MS, pressedAt + DOUBLE_PRESS_MS - performance.now());

/**
 * Covers the spot of the last tap for a moment, as something else is about to lie under it. The
 * rest of the page stays live, so quick work with several controls is not held up.
 */
export function shieldLastTap() {
  if (!last.tap || performance.now() - last.at > RECENT_MS) return;
  const shields = document.querySelectorAll(".tap-shield");
  for (const shield of shields) {
    Object.assign(shield.style, { left: `${last.x}px`, top: `${last.y}px` });
    shield.hidden = false;
  }
  clearTimeout(shieldTimer);
  shieldTimer = setTimeout(() => {
    for (const shield of shields) shield.hidden = true;
  }, settlingMs());
}

/** The buttons whose press is being carried out, each with the `aria-disabled` to go back to. */
const held = new WeakMap();

function setDisabled(button, value) {
  if (value === null) button.removeAttribute("aria-disabled");
  else button.setAttribute("aria-disabled", value);
}

/** Keeps a button disabled, if it is held, after an update has rewritten its attributes. */
export function keepHeld(button) {
  if (!held.has(button)) return;
  held.set(button, button.getAttribute("aria-disabled"));
  setDisabled(button, "true");
}

/** Disables a button, without taking its focus, until `work` is done and the page has settled. */
export async function holdUntil(button, work) {
  held.set(button, null);
  keepHeld(button);
  shieldLastTap();
  const pressedAt = last.at;
  try {
    await work;
  } finally {
    if (last.at === pressedAt) shieldLastTap();
    setTimeout(() => {
      setDisabled(button, held.get(button));
      held.delete(button);
    }, settlingMs(pressedAt));
  }
}
