// The page's one modal dialog, which on a phone is a sheet at the bottom of the screen.

import { button, byId, h, render } from "../lib/dom.js";

let current = null;

export function closeDialog() {
  current = null;
  byId("dialog").close();
}

/** Draws the open dialog again, after the game or the room has changed. */
export function refreshDialog() {
  if (!current || !byId("dialog").open) return;
  render(byId("dialog-body"), current.view());
  current.onRefresh?.();
}

/** Opens the dialog. `view()` returns the content, and is called again by every refresh. */
export function openDialog(title, view, { wide = false, onRefresh } = {}) {
  const dialog = byId("dialog");
  current = { view, onRefresh };
  byId("dialog-title").textContent = title;
  byId("dialog-body").replaceChildren();
  byId("dialog-close").onclick = closeDialog;
  dialog.classList.toggle("wide", wide);
  dialog.onpointerdown = (event) => {
    // A stray tap outside must not throw away a half-filled form.
    if (event.target === dialog && !dialog.querySelector("form")) closeDialog();
  };
  if (!dialog.open) dialog.showModal();
  refreshDialog();
  byId("dialog-title").focus();
}

/** Asks before something that cannot be undone. The button named `verb` runs `action`. */
export function confirmDialog(title, text, verb, action) {
  const confirm = () => {
    closeDialog();
    action();
  };
  openDialog(title, () => [
    h("p", text),
    h(".buttons.dialog-foot", button("Cancel", closeDialog), button(verb, confirm, ".danger")),
  ]);
}
