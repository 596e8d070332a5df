// The panel for creating an account or signing in.

import { post } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { stored } from "../lib/storage.js";
import { textField } from "../widgets/fields.js";
import { RequestForm } from "../widgets/request-form.js";

const hasSignedIn = stored("localStorage", "arena-has-signed-in", false);

let form = null;

const signIn = (credentials) => post("/api/sign-in", credentials);

async function createAccount(credentials) {
  try {
    await post("/api/accounts", credentials);
  } catch (error) {
    if (error.code !== "name_taken") throw error;
    // The account may be theirs: made on another device, or by a press that got no answer.
    await signIn(credentials).catch((second) => {
      throw second.transient ? second : error;
    });
  }
}

/**
 * Draws the panel. Enter presses the first button, which creates an account unless someone has
 * signed in on this browser before.
 */
export function accountPanel(shortestPassword, onSignedIn, redraw) {
  form ??= new RequestForm(async (data, wish) => {
    await (wish === "create" ? createAccount : signIn)(Object.fromEntries(data));
    hasSignedIn.set(true);
    await onSignedIn();
  }, redraw);
  const known = hasSignedIn.get();
  const wishes = [
    ["create", "Create account"],
    ["sign-in", "Sign in"],
  ];
  const buttons = (known ? wishes.toReversed() : wishes).map(([value, text], at) =>
    h("button", { key: value, value, class: at > 0 && "quiet" }, text),
  );
  const fields = [
    textField("username", "User name", {
      required: true,
      autocomplete: "username",
      autocapitalize: "none",
    }),
    textField("password", "Password", {
      required: true,
      type: "password",
      autocomplete: known ? "current-password" : "new-password",
      hint: `At least ${shortestPassword} characters.`,
    }),
  ];
  return [
    h("h2", "Host a game"),
    h("p.muted", "Hosting needs an account: a name and a password, no e-mail."),
    form.view(fields, buttons),
  ];
}
