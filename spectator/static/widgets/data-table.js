// A table of names and figures.

import { h } from "../lib/dom.js";

/** Rows are [name, ...figures], and `false` is skipped. The row at index `marked` stands out. */
export function ledger(head, rows, marked) {
  const line = ([name, ...figures], at) =>
    h(
      "tr",
      { class: at === marked && "marked" },
      h("th", { scope: "row" }, name),
      figures.map((figure) => h("td.figure", figure)),
    );
  const titles = head.map((text, at) => h(at ? "th.figure" : "th", text));
  const lines = rows.map((row, at) => row && line(row, at)).filter(Boolean);
  return lines.length > 0 && h("table.ledger", h("thead", h("tr", titles)), h("tbody", lines));
}
