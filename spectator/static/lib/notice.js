// Tells the visitor of failed requests and a lost connection, outside any form.

import { byId, h } from "./dom.js";

const TOAST_MS = 6000;

/** Shows a message at the top of the page for a few seconds. `kind` is classes, as "bad". */
export function toast(message, kind = "") {
  const line = h("p.toast", { class: kind }, message);
  placeToasts();
  byId("toasts").replaceChildren(line);
  setTimeout(() => line.remove(), TOAST_MS);
}

/** Moves the toasts into the dialog while it is open, as it covers and silences all else. */
export function placeToasts() {
  const parent = byId(byId("dialog").open ? "dialog" : "main");
  if (byId("toasts").parentElement !== parent) parent.append(byId("toasts"));
}

/** Runs a request, and shows a toast if it fails. */
export async function attempt(request) {
  try {
    return await request();
  } catch (error) {
    toast(errorMessage(error), "bad");
  }
}

/** Returns the sentence for a failed request. Any other error is a bug, and is thrown on. */
export function errorMessage(error) {
  if (error.name !== "RequestError") throw error;
  return error.message;
}

/** Shows or hides the banner that says the connection is lost. */
export function showConnection(online) {
  byId("offline").textContent = online ? "" : "Connection lost. Reconnecting…";
}
