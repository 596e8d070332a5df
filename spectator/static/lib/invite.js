// An invite, whose key the server gives out only once.

import { copyField } from "./copy.js";
import { button, h } from "./dom.js";
import { closeSheet, openSheet } from "./sheet.js";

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
