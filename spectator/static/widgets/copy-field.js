// A read-only field with a Copy button.

import { h } from "../lib/dom.js";

const FEEDBACK_MS = 1500;

async function copy(event) {
  const button = event.currentTarget;
  const source = button.parentElement.querySelector("input, textarea");
  try {
    await navigator.clipboard.writeText(source.value);
  } catch {
    // There is no clipboard API over plain HTTP, which is how a LAN game is served.
    source.select();
    document.execCommand("copy");
  }
  button.textContent = "Copied";
  setTimeout(() => {
    button.textContent = "Copy";
  }, FEEDBACK_MS);
}

/** Builds the field: one line, or a text area if `rows` is given. */
export function copyField(title, value, { rows } = {}) {
  const props = { readonly: true, "aria-label": title, onfocus: (event) => event.target.select() };
  return h(
    ".field",
    { key: title },
    h("span.field-title", title),
    h(
      ".copy",
      rows ? h("textarea", { ...props, rows }, value) : h("input", { ...props, value }),
      h("button", { type: "button", "aria-label": `Copy: ${title}`, onclick: copy }, "Copy"),
    ),
  );
}
