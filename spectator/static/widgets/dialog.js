// The one modal of a page: a dialog on a desk, a sheet from the bottom on a phone.

import { button, byId, h, render } from "../lib/dom.js";

let current = null;

export function closeSheet() {
  current = null;
  byId("sheet").close();
}

/** Draws the open sheet again, after the game or the room has changed. */
export function refreshSheet() {
  if (!current || !byId("sheet").open) return;
  render(byId("sheet-body"), current.view());
  current.onRefresh?.();
}

/** `view()` returns the content, and is called again by every refresh. */
export function openSheet(title, view, { wide = false, onRefresh } = {}) {
  const dialog = byId("sheet");
  current = { view, onRefresh };
  byId("sheet-title").textContent = title;
  byId("sheet-body").replaceChildren();
  byId("sheet-close").onclick = closeSheet;
  dialog.classList.toggle("wide", wide);
  dialog.onpointerdown = (event) => {
    // A stray tap outside must not throw away a half-filled form.
    if (event.target === dialog && !dialog.querySelector("form")) closeSheet();
  };
  if (!dialog.open) dialog.showModal();
  refreshSheet();
  byId("sheet-title").focus();
}

export function confirmSheet(title, text, verb, action) {
  const confirm = () => {
    closeSheet();
    action();
  };
  openSheet(title, () => [
    h("p", text),
    h(".buttons.sheet-foot", button("Cancel", closeSheet), button(verb, confirm, ".danger")),
  ]);
}
