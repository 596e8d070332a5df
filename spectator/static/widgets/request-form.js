// Forms that send one request.

import { button, h } from "../lib/dom.js";
import { errorMessage, toast } from "../lib/notice.js";
import { holdUntil } from "../lib/presses.js";
import { refusalText } from "../lib/refusals.js";
import { closeDialog, openDialog, refreshDialog } from "./dialog.js";
import { markFault, titlesIn } from "./faults.js";
import { errorLine } from "./fields.js";

/** A form that is sent once for one press, shows a refusal by its button, and keeps its text. */
export class RequestForm {
  /** Why the last press failed, or "". */
  problem = "";

  /** `send(data, buttonValue)` gets the FormData; `redraw()` draws whatever holds the form. */
  constructor(send, redraw) {
    Object.assign(this, { send, redraw });
  }

  view(fields, buttons, footClass = "") {
    return h(
      "form.stack",
      { onsubmit: submitOnce((event) => this.#submit(event)) },
      fields,
      h(".stack", { key: "foot", class: footClass }, [
        errorLine(this.problem),
        h(".buttons", buttons),
      ]),
    );
  }

  async #submit(event) {
    const form = event.target;
    let refusal = null;
    this.problem = "";
    try {
      await this.send(new FormData(form), event.submitter?.value);
    } catch (error) {
      ({ refusal } = error);
      this.problem = refusal
        ? refusalText(refusal, { titleOf: titlesIn(form) })
        : errorMessage(error);
    }
    this.redraw();
    if (this.problem) form.querySelector(".problem").scrollIntoView({ block: "nearest" });
    markFault(form, refusal?.for_people?.field)?.focus();
  }
}

/** Returns a form's `onsubmit`, which runs the async `send` and holds the form's submit buttons. */
export const submitOnce = (send) => (event) => {
  event.preventDefault();
  const buttons = [...event.target.elements].filter(({ type }) => type === "submit");
  const work = send(event);
  for (const each of buttons) holdUntil(each, work);
};

/**
 * Opens a RequestForm in the dialog. When `send` has worked the dialog closes, unless `send`
 * returns a function, which is called to open what comes next.
 */
export function formDialog(title, fields, verb, send, options) {
  const sendAndClose = async (data) => {
    const next = await send(data);
    if (typeof next === "function") next();
    else if (isOpen()) closeDialog();
  };
  const form = new RequestForm(sendAndClose, () => {
    if (isOpen()) refreshDialog();
    else if (form.problem) toast(form.problem, "bad");
  });
  const buttons = () => [button("Cancel", closeDialog), h("button.primary", verb)];
  const isOpen = openDialog(title, () => form.view(fields(), buttons(), "dialog-foot"), options);
}
