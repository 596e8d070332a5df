// Runs the form of one action: draws its fields, previews it by dry run and sends it.
//
// A form is specified as {title, submit, hint?, wide?, danger?, fields(form), payload(form),
// preset?(payload), otherButtons?(form)}. `payload` returns null until there is enough to preview.
// `title`, `submit` and `hint` may be functions of the form too. A form that is opened with a
// payload starts with each value in the control of that name; `preset` renames those that differ.
// To give an action its own form, see catalog.js.

import { button, byId, h } from "../../lib/dom.js";
import { errorMessage, toast } from "../../lib/notice.js";
import { refusalText } from "../../lib/refusals.js";
import { UNSURE, unansweredDetail } from "../../lib/unanswered.js";
import { closeDialog, openDialog, refreshDialog } from "../../widgets/dialog.js";
import { markFault, titleOf, titlesIn } from "../../widgets/faults.js";
import { errorLine } from "../../widgets/fields.js";
import { submitOnce } from "../../widgets/request-form.js";
import { subjectOf } from "../live/subjects.js";
import { preview } from "./preview.js";
import { shortfallLine, shortfallsFor } from "./shortfall.js";

const TYPING_PAUSE_MS = 180;

function fillIn(control, value) {
  if (control.type === "radio") control.checked = control.value === String(value);
  else if (control.type === "checkbox") {
    control.checked = Array.isArray(value) ? value.includes(control.value) : value;
  } else if (!control.options || [...control.options].some((each) => each.value === value)) {
    control.value = value;
  }
}

/** An open form. It is the `form` that a specification's functions are given. */
class ActionForm {
  #data = new FormData();
  #filled = new WeakSet();
  #previewKey = "";
  #version = null; // of the game, when the fields were last read
  #timer = 0;
  #sending = false;
  #retrying = false; // opened while an earlier press had no answer
  #outcome = {};
  #lostChoice = "";
  #isOpen = () => true;

  constructor(seat, type, spec, preset, raising) {
    Object.assign(this, { seat, table: seat.table, type, spec, raising });
    this.subject = subjectOf(this.table.state, type, preset);
    this.name = seat.requestName(type, this.subject);
    this.#retrying = Boolean(this.#unanswered);
    const given = { ...(Object.keys(preset).length > 0 ? preset : this.#unanswered) };
    this.preset = spec.preset?.(given) ?? given;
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

  /** The payload of this form's last press, if that had no answer. */
  get #unanswered() {
    return this.#sending ? undefined : unansweredDetail(this.name);
  }

  /** The advice on the sum that this form was opened to raise, while that is still lacking. */
  get #lacks() {
    const { seat, raising } = this;
    return raising
      ? shortfallsFor(seat, raising.for).filter(({ party }) => party === raising.party)
      : [];
  }

  /** Why the form can no longer be sent, if it cannot. */
  get #gone() {
    const { table, subject } = this;
    if (table.state.ending) return "The game is over.";
    if (this.seat.player.bankrupt) return "You are out of the game.";
    const now = subjectOf(table.state, this.type, this.preset);
    return subject && !(now.key && now.key === subject.key) && subject.gone;
  }

  open() {
    if (this.#gone) return toast(this.#gone);
    const options = { wide: this.spec.wide, onRefresh: () => this.#changed() };
    this.#isOpen = openDialog(this.#text("title"), () => this.#view(), options);
  }

  #view() {
    if (this.#gone) return this.#goneView();
    const risky = this.spec.danger || this.#outcome.result?.warnings?.length > 0;
    const hint = this.#text("hint");
    const { raising } = this;
    const leave = raising ? button("Other ways", raising.back) : button("Cancel", closeDialog);
    const oninput = (event) => {
      this.#data = new FormData(event.currentTarget);
      this.#lostChoice = "";
      refreshDialog();
    };
    return h(
      "form.stack",
      { id: "action-form", oninput, onsubmit: submitOnce(() => this.#send()) },
      hint && h("p.muted", hint),
      h(".stack", { key: "fields" }, this.spec.fields?.(this)),
      h(
        ".dialog-foot.stack",
        // Above a preview, the bare sum would be read as what the move leaves unpaid.
        this.#lacks.map((lack) => shortfallLine(this.seat, lack, "without this, ")),
        this.#lostChoice && h("p.warning", { key: "lost", role: "alert" }, this.#lostChoice),
        // A preview would be of doing it a second time.
        this.#unanswered ? errorLine(UNSURE) : preview(this.table, this.#outcome),
        h(
          ".buttons",
          { key: "buttons" },
          this.spec.otherButtons?.(this) ?? leave,
          h("button", { key: "submit", class: risky ? "danger" : "primary" }, this.#text("submit")),
        ),
      ),
    );
  }

  #goneView() {
    // The player's own move may be what ended it, and its step can come before its answer.
    const unsure = this.#unanswered && " Your press had no answer: the log shows what happened.";
    return [
      h("p", { role: "alert" }, this.#sending ? "Sending…" : [this.#gone, unsure]),
      h(".buttons.dialog-foot", button("Close", closeDialog, ".primary")),
    ];
  }

  #changed() {
    if (this.#retrying && !this.#unanswered) {
      // It still holds that press's values, and sending them would now make a second move.
      closeDialog();
      return toast("Your earlier press has been answered. The log shows what happened.");
    }
    const element = byId("action-form");
    if (!element) return;
    this.#fillNewControls(element);
    const data = new FormData(element);
    const differs = JSON.stringify([...data]) !== JSON.stringify([...this.#data]);
    this.#noteLostChoice(element, data);
    this.#data = data;
    if (differs) return refreshDialog(); // some fields depend on others
    markFault(element, this.#outcome.field);
    const payload = this.spec.payload(this);
    const key = JSON.stringify([payload, this.table.state.version]);
    if (key === this.#previewKey) return;
    this.#previewKey = key;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#preview(payload, key), TYPING_PAUSE_MS);
  }

  #fillNewControls(element) {
    for (const control of element.querySelectorAll("[name]")) {
      if (this.#filled.has(control)) continue;
      this.#filled.add(control);
      const [name, key] = control.name.split(/:(.*)/);
      const value = key ? this.preset[name]?.[key] : this.preset[name];
      if (value != null) fillIn(control, value);
    }
  }

  /** Says so if the game has taken away what a list was set to, which then shows another. */
  #noteLostChoice(element, data) {
    if (this.#version === this.table.state.version) return;
    this.#version = this.table.state.version;
    for (const list of element.querySelectorAll("select")) {
      const chosen = this.#data.get(list.name);
      if (chosen === null || chosen === data.get(list.name)) continue;
      this.#lostChoice = `“${titleOf(list)}” has changed, as what you chose is no longer there.`;
    }
  }

  async #preview(payload, key) {
    if (this.#sending || this.#gone || !this.#isOpen()) return;
    let outcome = {};
    try {
      const answer = payload ? await this.seat.preview(this.type, payload) : {};
      outcome = answer.refusal ? this.#refused(answer.refusal) : { result: answer.dry_run };
    } catch (error) {
      outcome = { problem: errorMessage(error) };
    }
    if (key === this.#previewKey && !this.#sending) this.#show(outcome);
  }

  #refused(refusal) {
    const problem = refusalText(refusal, { titleOf: titlesIn(byId("action-form")) });
    return { problem, field: refusal.for_people?.field };
  }

  #show(outcome) {
    this.#outcome = outcome;
    if (this.#isOpen()) refreshDialog();
  }

  async #send() {
    // If the first try went through, what it named may have left the form.
    const payload = this.spec.payload(this) ?? this.#unanswered;
    if (!payload) return this.#show({ problem: "Choose something first." });
    this.#sending = true;
    this.#retrying = false;
    clearTimeout(this.#timer);
    try {
      await this.seat.act(this.type, payload, this);
    } catch (error) {
      this.#sending = false;
      if (!this.#isOpen()) toast(errorMessage(error), "bad");
      return this.#show(
        error.refusal ? this.#refused(error.refusal) : { problem: errorMessage(error) },
      );
    }
    if (!this.#isOpen()) return;
    // An offer raises nothing until it is answered, so it does not lead back to the other ways.
    if (this.#lacks.length > 0 && this.type !== "propose_trade") this.raising.back();
    else closeDialog();
  }
}

/** Opens a form. `raising` is {for, party, back()} if it is opened to raise money. */
export const openActionForm = (seat, type, spec, preset = {}, raising = null) =>
  new ActionForm(seat, type, spec, preset, raising).open();
