// A form that sends one request, and shows the refusal beside its button with nothing lost.

import { button, h } from "../lib/dom.js";
import { explain } from "../lib/notice.js";
import { closeSheet, openSheet, refreshSheet } from "./dialog.js";
import { problemLine } from "./fields.js";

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
        problemLine(this.#problem),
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
      this.#problem = explain(error);
    }
    this.#sending = false;
    this.redraw();
  }
}

/** The same in the sheet, which closes when `send` has worked, unless it returns what to open next. */
export function formSheet(title, fields, verb, send, options) {
  const form = new RequestForm(async (data) => {
    const next = await send(data);
    if (typeof next === "function") next();
    else closeSheet();
  }, refreshSheet);
  const buttons = () => [button("Cancel", closeSheet), h("button.primary", verb)];
  openSheet(title, () => form.view(fields(), buttons(), "sheet-foot"), options);
}
