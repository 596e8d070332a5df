// Builds elements and updates the page in place. Text only ever becomes text nodes, so nothing
// typed is markup.

import { groupBy } from "./collections.js";
import { holdUntil, keepHeld } from "./presses.js";

const SVG = "http://www.w3.org/2000/svg";

function fill(element, props, children) {
  element.handlers = {};
  for (const [name, value] of Object.entries(props ?? {})) {
    if (value === false || value == null) continue;
    if (name.startsWith("on")) element[name] = element.handlers[name] = value;
    else if (name === "vars") setVars(element, value);
    else element.setAttribute(name === "key" ? "data-key" : name, value === true ? "" : value);
  }
  element.append(...nodes(children));
  return element;
}

// Through the CSS object model, which the Content-Security-Policy allows where it forbids `style`.
function setVars(element, vars) {
  element.vars = vars;
  for (const [name, value] of Object.entries(vars)) element.style.setProperty(`--${name}`, value);
}

const nodes = (children) =>
  [children]
    .flat(Number.POSITIVE_INFINITY)
    .filter((child) => child !== false && child != null && child !== "")
    .map((child) => (child instanceof Node ? child : new Text(child)));

const isProps = (value) => value?.constructor === Object;

function build(create, selector, args) {
  const [tag, ...classes] = selector.split(".");
  const props = isProps(args[0]) ? args.shift() : {};
  const className = [...classes, props.class].filter(Boolean).join(" ") || null;
  return fill(create(tag || "div"), { ...props, class: className }, args);
}

/**
 * Builds an HTML element: h("button.primary", {onclick}, "Roll"). The tag defaults to div. The
 * optional props are attributes, `on…` handlers, `vars` (CSS variables) and `key` (see `render`).
 * Children may be nested in arrays, and false, null and "" are skipped.
 */
export const h = (selector, ...args) => build((tag) => document.createElement(tag), selector, args);

/** Builds an SVG element, as `h` does an HTML one. */
export const svg = (selector, ...args) =>
  build((tag) => document.createElementNS(SVG, tag), selector, args);

/**
 * Builds a button: button("Cancel", close), or with classes, button("Roll", roll, ".primary"). If
 * `run` returns a promise, the button takes no further press until that has settled.
 */
export function button(text, run, classes = "", props = {}) {
  const onclick = (event) => {
    const work = run(event);
    if (work instanceof Promise) holdUntil(event.currentTarget, work);
  };
  return h(`button${classes}`, { type: "button", onclick, ...props }, text);
}

export const byId = (id) => document.getElementById(id);

const identity = (node) =>
  `${node.nodeName} ${node.dataset?.key ?? node.getAttribute?.("name") ?? ""}`;

// What the visitor or the browser changes, and an update must leave alone.
const PRESERVED_ATTRIBUTES = new Set(["style", "open"]);

function update(old, fresh) {
  if (old.nodeType === Node.TEXT_NODE) {
    if (old.data !== fresh.data) old.data = fresh.data;
    return;
  }
  for (const name of old.getAttributeNames()) {
    if (!PRESERVED_ATTRIBUTES.has(name) && !fresh.hasAttribute(name)) old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (!PRESERVED_ATTRIBUTES.has(name) && old.getAttribute(name) !== value)
      old.setAttribute(name, value);
  }
  keepHeld(old);
  for (const name of Object.keys(old.vars ?? {})) {
    if (!(name in (fresh.vars ?? {}))) old.style.removeProperty(`--${name}`);
  }
  if (fresh.vars) setVars(old, fresh.vars);
  for (const name of Object.keys(old.handlers ?? {})) old[name] = null;
  old.handlers = fresh.handlers;
  Object.assign(old, fresh.handlers);
  reconcile(old, [...fresh.childNodes]);
}

function reconcile(parent, wanted) {
  const spare = groupBy(parent.childNodes, identity);
  const next = wanted.map((fresh) => {
    const old = spare.get(identity(fresh))?.shift();
    if (old) update(old, fresh);
    return old ?? fresh;
  });
  for (const unused of [...spare.values()].flat()) unused.remove();
  let cursor = parent.firstChild;
  for (const node of next) {
    if (node === cursor) cursor = cursor.nextSibling;
    else parent.insertBefore(node, cursor);
  }
}

/**
 * Makes `parent` hold `children`, keeping every element that is already there (same tag, and same
 * `key` or `name`). That is how an update keeps what was typed, the scroll position and the focus.
 */
export function render(parent, ...children) {
  const focused = document.activeElement;
  reconcile(parent, nodes(children));
  // Reordering a list takes the focus from the rows that move.
  if (focused?.isConnected && focused !== document.activeElement) {
    focused.focus({ preventScroll: true });
  }
}
