// Forms that send one request.

import { button, h } from "../lib/dom.js";
import { errorMessage } from "../lib/notice.js";
import { closeDialog, openDialog, refreshDialog } from "./dialog.js";
import { errorLine } from "./fields.js";

/** A form that shows a refusal beside its button, and keeps what was typed. */
export class RequestForm {
  #problem = "";
  #sending = false;

  /** `send(data, buttonValue)` gets the FormData; `redraw()` draws whatever holds the form. */
  constructor(send, redraw) {
    Object.assign(this, { send, redraw });
  }

  view(fields, buttons, footClass = "") {
    return h(
      "form.stack",
      { onsubmit: (event) => this.#submit(event) },
      fields,
      h(".stack", { key: "foot", class: footClass }, [
        errorLine(this.#problem),
        h(".buttons", buttons),
      ]),
    );
  }

  async #submit(event) {
    event.preventDefault();
    if (this.#sending) return;
    this.#sending = true;
    this.#problem = "";
    try {
      await this.send(new FormData(event.target), event.submitter?.value);
    } catch (error) {
      this.#problem = errorMessage(error);
    }
    this.#sending = false;
    this.redraw();
  }
}

/**
 * Opens a RequestForm in the dialog. When `send` has worked the dialog closes, unless `send`
 * returns a function, which is called to open what comes next.
 */
export function formDialog(title, fields, verb, send, options) {
  const form = new RequestForm(async (data) => {
    const next = await send(data);
    if (typeof next === "function") next();
    else closeDialog();
  }, refreshDialog);
  const buttons = () => [button("Cancel", closeDialog), h("button.primary", verb)];
  openDialog(title, () => form.view(fields(), buttons(), "dialog-foot"), options);
}
