// The line under a long list, with the buttons that turn its pages.

import { button, h } from "../lib/dom.js";
import { count } from "../lib/format.js";

/** Builds the line for the page of `size` rows from `offset`. `turnTo` is given another offset. */
export function pager({ offset, size, total }, turnTo, [back, on] = ["Newer", "Older"]) {
  const turn = (text, next) =>
    button(text, () => turnTo(next), ".small", { disabled: next < 0 || next >= total });
  return h(
    ".spread",
    { key: "pager" },
    h("span.muted", `${offset + 1}–${Math.min(offset + size, total)} of ${count(total)}`),
    h(".buttons", turn(back, offset - size), turn(on, offset + size)),
  );
}
