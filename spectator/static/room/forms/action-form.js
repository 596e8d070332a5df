// Runs the form of one action: draws its fields, previews it by dry run and sends it.
//
// A form is {title, submit, hint?, wide?, danger?, fields(form), payload(form), others?(form)}.
// `payload` returns null until there is enough to preview. `title`, `submit` and `hint` may be
// functions of the form too.

import { button, byId, h } from "../../lib/dom.js";
import { explain } from "../../lib/notice.js";
import { closeSheet, openSheet, refreshSheet } from "../../widgets/dialog.js";
import { preview } from "./preview.js";

const TYPING_PAUSE_MS = 180;

class ActionForm {
  #data = new FormData();
  #asked = "";
  #timer = 0;
  #sending = false;
  #outcome = {};

  constructor(seat, type, spec, preset) {
    Object.assign(this, { seat, table: seat.table, type, spec, preset });
  }

  /** The current value of a control, or its preset until the control has been drawn. */
  get(name) {
    return (this.#data.get(name) ?? this.preset[name])?.toString().trim() ?? "";
  }

  all(name) {
    return this.#data.getAll(name);
  }

  checked(name) {
    return this.#data.has(name);
  }

  /** Controls named "prefix:key" as {key: value}, without the blanks and zeros. */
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
    openSheet(this.#text("title"), () => this.#view(), { wide: this.spec.wide, onRefresh });
  }

  #view() {
    const risky = this.spec.danger || this.#outcome.result?.warnings?.length > 0;
    const hint = this.#text("hint");
    return h(
      "form.stack",
      { id: "action-form", oninput: refreshSheet, onsubmit: (event) => this.#send(event) },
      hint && h("p.muted", hint),
      h(".stack", { key: "fields" }, this.spec.fields?.(this)),
      h(
        ".sheet-foot.stack",
        preview(this.table, this.#outcome),
        h(
          ".buttons",
          this.spec.others?.(this) ?? button("Cancel", closeSheet),
          h("button", { key: "submit", class: risky ? "danger" : "primary" }, this.#text("submit")),
        ),
      ),
    );
  }

  #changed() {
    const data = new FormData(byId("action-form"));
    const differs = JSON.stringify([...data]) !== JSON.stringify([...this.#data]);
    this.#data = data;
    if (differs) return refreshSheet(); // some fields depend on others
    const payload = this.spec.payload(this);
    const question = JSON.stringify([payload, this.table.state.version]);
    if (question === this.#asked) return;
    this.#asked = question;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#preview(payload, question), TYPING_PAUSE_MS);
  }

  async #preview(payload, question) {
    if (this.#sending) return;
    let outcome = {};
    try {
      const answer = payload ? await this.seat.preview(this.type, payload) : {};
      const problem = answer.refusal && this.table.inWords(answer.refusal.message);
      outcome = { result: answer.dry_run, problem };
    } catch (error) {
      outcome = { problem: explain(error) };
    }
    if (question === this.#asked) this.#show(outcome);
  }

  #show(outcome) {
    this.#outcome = outcome;
    refreshSheet();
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
      closeSheet();
    } catch (error) {
      this.#sending = false;
      this.#show({ problem: explain(error) });
    }
  }
}

export const openActionForm = (seat, type, spec, preset = {}) =>
  new ActionForm(seat, type, spec, preset).open();
