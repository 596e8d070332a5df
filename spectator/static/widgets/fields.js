// Labelled form controls. A `value` is only the starting point: updates never overwrite typing.

import { button, h } from "../lib/dom.js";

const SHORT_DETAIL = 16;

const hintOf = (hint) => hint && h("small.hint", hint);

function labelled(name, title, hint, control) {
  const text = h("label", h("span.field-title", title), control);
  return h(".field", { key: name }, text, hintOf(hint));
}

export const textField = (name, title, { hint, ...props } = {}) =>
  labelled(name, title, hint, h("input", { name, type: "text", autocomplete: "off", ...props }));

export const countField = (name, title, props) =>
  textField(name, title, { inputmode: "numeric", ...props });

/** Builds a field for dollars. It is text: the server reads "$1,200" and explains any refusal. */
export function moneyField(name, title, { hint, ...props } = {}) {
  const input = h("input", { name, inputmode: "decimal", autocomplete: "off", ...props });
  return labelled(name, title, hint, h("span.money-input", input));
}

/** Builds a drop-down list. `options` are {value, text}. */
export function selectField(name, title, options, { hint, value, ...props } = {}) {
  const items = options.map((option) =>
    h("option", { key: option.value, value: option.value, selected: option.value === value }, [
      option.text,
    ]),
  );
  return labelled(name, title, hint, h("select", { name, ...props }, items));
}

export function checkField(name, title, { hint, ...props } = {}) {
  return h(
    "label.check",
    { key: `${name} ${props.value ?? ""}` },
    h("input", { name, type: "checkbox", ...props }),
    h("span", title, hintOf(hint)),
  );
}

/** Builds a fieldset with a title. */
export const group = (title, ...children) =>
  h("fieldset", h("legend.field-title", title), ...children);

/**
 * Builds radio buttons as cards. `options` are {value, text, detail?}; the first is the default.
 */
export function cardsField(name, title, options, { value = options[0]?.value } = {}) {
  const cards = options.map((option) =>
    h(
      "label.radio-card",
      { key: option.value, class: option.detail?.length > SHORT_DETAIL && "long" },
      h("input", { type: "radio", name, value: option.value, checked: option.value === value }),
      h("span", h("strong", option.text), hintOf(option.detail)),
    ),
  );
  return h("fieldset", { key: name }, h("legend.field-title", title), h(".radio-cards", cards));
}

/** Builds a field for a number from 0 to `max`, with buttons big enough for a thumb. */
export function stepper(name, title, max, value = 0) {
  const step = (by) => (event) => {
    const input = event.currentTarget.parentElement.querySelector("input");
    input.stepUp(by);
    input.dispatchEvent(new Event("input", { bubbles: true }));
  };
  return h(
    "span.stepper",
    button("−", step(-1), ".step", { "aria-label": `Fewer on ${title}` }),
    h("input", { name, type: "number", min: 0, max, value, "aria-label": title }),
    button("+", step(1), ".step", { "aria-label": `More on ${title}` }),
  );
}

/** Builds the line on which a form shows the server's refusal. */
export const errorLine = (message) => h("p.problem", { role: "alert" }, message);

/** Builds buttons that switch a view. `names` maps each view to its text. */
export const tabButtons = (names, chosen, choose) =>
  Object.entries(names).map(([key, text]) =>
    button(text, () => choose(key), "", { key, "aria-pressed": String(key === chosen) }),
  );
