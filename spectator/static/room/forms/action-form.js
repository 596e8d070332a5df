// Runs the form of one action: draws its fields, previews it by dry run and sends it.
//
// A form is specified as {title, submit, hint?, wide?, danger?, fields(form), payload(form),
// otherButtons?(form)}. `payload` returns null until there is enough to preview. `title`, `submit`
// and `hint` may be functions of the form too. To give an action its own form, see catalog.js.

import { button, byId, h } from "../../lib/dom.js";
import { errorMessage } from "../../lib/notice.js";
import { refusalText } from "../../lib/refusals.js";
import { closeDialog, openDialog, refreshDialog } from "../../widgets/dialog.js";
import { preview } from "./preview.js";

const TYPING_PAUSE_MS = 180;

/** An open form. It is the `form` that a specification's functions are given. */
class ActionForm {
  #data = new FormData();
  #previewKey = "";
  #timer = 0;
  #sending = false;
  #outcome = {};

  constructor(seat, type, spec, preset) {
    Object.assign(this, { seat, table: seat.table, type, spec, preset });
  }

  /** Returns a control's value, or its preset until the control has been drawn. */
  get(name) {
    return (this.#data.get(name) ?? this.preset[name])?.toString().trim() ?? "";
  }

  all(name) {
    return this.#data.getAll(name);
  }

  checked(name) {
    return this.#data.has(name);
  }

  /** Returns the controls named "prefix:key" as {key: value}, without the blanks and zeros. */
  counts(prefix) {
    const entries = [...this.#data]
      .filter(([name, value]) => name.startsWith(`${prefix}:`) && Number(value) !== 0)
      .map(([name, value]) => [name.slice(prefix.length + 1), value]);
    return Object.fromEntries(entries);
  }

  #text(part) {
    return typeof this.spec[part] === "function" ? this.spec[part](this) : this.spec[part];
  }

  open() {
    const onRefresh = () => this.#changed();
    openDialog(this.#text("title"), () => this.#view(), { wide: this.spec.wide, onRefresh });
  }

  #view() {
    const risky = this.spec.danger || this.#outcome.result?.warnings?.length > 0;
    const hint = this.#text("hint");
    return h(
      "form.stack",
      { id: "action-form", oninput: refreshDialog, onsubmit: (event) => this.#send(event) },
      hint && h("p.muted", hint),
      h(".stack", { key: "fields" }, this.spec.fields?.(this)),
      h(
        ".dialog-foot.stack",
        preview(this.table, this.#outcome),
        h(
          ".buttons",
          this.spec.otherButtons?.(this) ?? button("Cancel", closeDialog),
          h("button", { key: "submit", class: risky ? "danger" : "primary" }, this.#text("submit")),
        ),
      ),
    );
  }

  #changed() {
    const data = new FormData(byId("action-form"));
    const differs = JSON.stringify([...data]) !== JSON.stringify([...this.#data]);
    this.#data = data;
    if (differs) return refreshDialog(); // some fields depend on others
    const payload = this.spec.payload(this);
    const key = JSON.stringify([payload, this.table.state.version]);
    if (key === this.#previewKey) return;
    this.#previewKey = key;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#preview(payload, key), TYPING_PAUSE_MS);
  }

  async #preview(payload, key) {
    if (this.#sending) return;
    let outcome = {};
    try {
      const answer = payload ? await this.seat.preview(this.type, payload) : {};
      const problem = answer.refusal && refusalText(answer.refusal);
      outcome = { result: answer.dry_run, problem };
    } catch (error) {
      outcome = { problem: errorMessage(error) };
    }
    if (key === this.#previewKey) this.#show(outcome);
  }

  #show(outcome) {
    this.#outcome = outcome;
    refreshDialog();
  }

  async #send(event) {
    event.preventDefault();
    const payload = this.spec.payload(this);
    if (!payload) return this.#show({ problem: "Choose something first." });
    if (this.#sending) return;
    this.#sending = true;
    clearTimeout(this.#timer);
    try {
      await this.seat.act(this.type, payload);
      closeDialog();
    } catch (error) {
      this.#sending = false;
      this.#show({ problem: errorMessage(error) });
    }
  }
}

export const openActionForm = (seat, type, spec, preset = {}) =>
  new ActionForm(seat, type, spec, preset).open();
