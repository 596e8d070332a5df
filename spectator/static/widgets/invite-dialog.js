// The dialog that shows an invite and its key, which the server gives out only once.

import { button, h } from "../lib/dom.js";
import { copyField } from "./copy-field.js";
import { closeDialog, openDialog } from "./dialog.js";

/** Opens the dialog. It is a form, so that a stray tap outside cannot close it and lose the key. */
export const showInvite = (title, text, keyName, key) =>
  openDialog(title, () =>
    h(
      "form.stack",
      { onsubmit: (event) => event.preventDefault() }, // or Enter would load the page afresh
      h("p", "Paste this into the agent's chat. ", h("strong", "The key is shown only this once.")),
      copyField("Invite", text, { rows: 7 }),
      copyField(keyName, key),
      h(".buttons.dialog-foot", button("Done", closeDialog, ".primary")),
    ),
  );
