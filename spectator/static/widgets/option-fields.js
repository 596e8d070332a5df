// Builds and reads the form fields for a game's and a room's options, from their specifications.

import { h } from "../lib/dom.js";
import { label } from "../lib/format.js";
import { checkField, group, moneyField, selectField, textField } from "./fields.js";

const SHOWN_FIRST = ["starting_cash", "round_limit", "loan_rates", "decision_seconds"];
const UNITS = { percent: " (%)", seconds: " (seconds)" };

function title({ name, kind }) {
  return label(name.replace(/_seconds$/, "_clock")) + (UNITS[kind] ?? "");
}

function field(spec, value) {
  const { name, kind, description: hint } = spec;
  const number = { value, hint, required: true, inputmode: "decimal" };
  switch (kind) {
    case "flag":
      return checkField(name, title(spec), { checked: value, hint });
    case "choice": {
      const choices = spec.choices.map((choice) => ({ value: choice, text: label(choice) }));
      return selectField(name, title(spec), choices, { value, hint });
    }
    case "rates": {
      const rates = Object.entries(value).map(([turns, rate]) =>
        textField(`${name}:${turns}`, `${turns} turns, %`, { ...number, value: rate, hint: null }),
      );
      return group(title(spec), h(".radio-cards", rates), h("small.hint", hint));
    }
    case "money":
      return moneyField(name, title(spec), number);
    default:
      return textField(name, title(spec), number);
  }
}

/** Builds a field for each specification. `values` overrides their defaults. */
export function optionFields(specs, values = {}) {
  const draw = (spec) => field(spec, values[spec.name] ?? spec.default);
  const flags = specs.filter((spec) => spec.kind === "flag");
  const rest = specs.filter((spec) => spec.kind !== "flag");
  const first = rest.filter((spec) => SHOWN_FIRST.includes(spec.name));
  const others = rest.filter((spec) => !first.includes(spec));
  return [first, flags, others].map((some) => some.length > 0 && h(".columns", some.map(draw)));
}

/** Reads a number. Anything else goes as it was typed, for the server to read or refuse. */
export const numeric = (text) =>
  text.trim() && Number.isFinite(Number(text)) ? Number(text) : text;

function read({ name, kind }, data, before) {
  if (kind === "flag") return data.has(name);
  if (kind === "choice") return data.get(name);
  if (kind !== "rates") return numeric(data.get(name));
  const rate = (turns) => [turns, numeric(data.get(`${name}:${turns}`))];
  return Object.fromEntries(Object.keys(before).map(rate));
}

/** Returns the options whose value in the FormData differs from the one that was shown. */
export function changedOptions(specs, data, values = {}) {
  const changed = {};
  for (const spec of specs) {
    const before = values[spec.name] ?? spec.default;
    const after = read(spec, data, before);
    if (JSON.stringify(after) !== JSON.stringify(before)) changed[spec.name] = after;
  }
  return changed;
}
