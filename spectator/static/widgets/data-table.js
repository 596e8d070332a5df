// An HTML table with a name and some figures in each row.

import { h } from "../lib/dom.js";

/**
 * Builds the table, or returns false if it has no rows. A row is [name, ...figures], and `false` is
 * skipped. The row at index `highlighted` stands out.
 */
export function dataTable(head, rows, highlighted) {
  const line = ([name, ...figures], at) =>
    h(
      "tr",
      { class: at === highlighted && "highlighted" },
      h("th", { scope: "row" }, name),
      figures.map((figure) => h("td.numeric", figure)),
    );
  const titles = head.map((text, at) => h(at ? "th.numeric" : "th", text));
  const lines = rows.map((row, at) => row && line(row, at)).filter(Boolean);
  return lines.length > 0 && h("table.data-table", h("thead", h("tr", titles)), h("tbody", lines));
}
