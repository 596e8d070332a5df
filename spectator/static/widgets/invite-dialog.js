// An invite, whose key the server gives out only once.

import { button, h } from "../lib/dom.js";
import { copyField } from "./copy-field.js";
import { closeSheet, openSheet } from "./dialog.js";

/** A form, so that a tap outside cannot close the only sight of the key. */
export const showInvite = (title, text, keyName, key) =>
  openSheet(title, () =>
    h(
      "form.stack",
      { onsubmit: (event) => event.preventDefault() }, // or Enter would load the page afresh
      h("p", "Paste this into the agent's chat. ", h("strong", "The key is shown only this once.")),
      copyField("Invite", text, { rows: 7 }),
      copyField(keyName, key),
      h(".buttons.sheet-foot", button("Done", closeSheet, ".primary")),
    ),
  );
