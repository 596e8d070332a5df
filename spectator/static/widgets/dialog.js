// The page's one modal dialog, which on a phone is a sheet at the bottom of the screen.

import { button, byId, h, render } from "../lib/dom.js";
import { attempt, placeToasts } from "../lib/notice.js";
import { shieldLastTap } from "../lib/presses.js";

let current = null;

// An open dialog has an entry in the history, so that Back closes it. Closing it any other way
// leaves the entry, as going back then would cancel a move to another page; Back skips it later.
addEventListener("popstate", ({ state }) => {
  if (state?.dialog) return;
  if (byId("dialog").open) closeDialog();
  else history.back();
});

export function closeDialog() {
  if (byId("dialog").open) shieldLastTap();
  current = null;
  byId("dialog").close();
}

/** Draws the open dialog again, after the game or the room has changed. */
export function refreshDialog() {
  if (!current || !byId("dialog").open) return;
  render(byId("dialog-body"), current.view());
  current.onRefresh?.();
}

/**
 * Opens the dialog. `view()` returns the content, and is called again by every refresh. Returns a
 * function that tells whether this content is still on show, which a slow answer must ask.
 */
export function openDialog(title, view, { wide = false, onRefresh } = {}) {
  const dialog = byId("dialog");
  const opened = { view, onRefresh };
  current = opened;
  byId("dialog-title").textContent = title;
  byId("dialog-body").replaceChildren();
  byId("dialog-close").onclick = closeDialog;
  dialog.addEventListener("close", placeToasts);
  dialog.classList.toggle("wide", wide);
  dialog.onclick = (event) => {
    // A stray tap outside must not throw away a half-filled form.
    if (event.target === dialog && !dialog.querySelector("form")) closeDialog();
  };
  if (!history.state?.dialog) history.pushState({ dialog: true }, "");
  if (!dialog.open) dialog.showModal();
  refreshDialog();
  byId("dialog-title").focus();
  shieldLastTap();
  return () => current === opened && dialog.open;
}

/** Asks before something that cannot be undone. The button named `verb` runs `action`, once. */
export function confirmDialog(title, text, verb, action) {
  const confirm = () => {
    closeDialog();
    attempt(action);
  };
  openDialog(title, () => [
    h("p", text),
    h(".buttons.dialog-foot", button("Cancel", closeDialog), button(verb, confirm, ".danger")),
  ]);
}
