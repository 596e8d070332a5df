// Shows under a form what its action would do.

import { h } from "../../lib/dom.js";
import { capitalize, count } from "../../lib/format.js";
import { partyOrYou, signedAmount } from "../../table/labels.js";
import { dataTable } from "../../widgets/data-table.js";
import { errorLine } from "../../widgets/fields.js";

function changeRow(table, [party, { cash, net_worth, shares }]) {
  const moved = Object.entries(shares ?? {}).map(([ticker, by]) =>
    h("small.hint", signedAmount(by, count), ` ${ticker} shares`),
  );
  return [[partyOrYou(table, party), moved], signedAmount(cash ?? 0), signedAmount(net_worth ?? 0)];
}

function effects(table, result) {
  const changes = Object.entries(result.changes ?? {}).map((entry) => changeRow(table, entry));
  const { log = [], consequences = [], warnings = [] } = result.for_people ?? {};
  const head = [result.if_accepted ? "If accepted" : "Preview", "Cash", "Net worth"];
  return [
    warnings.map((warning) => h("p.warning", capitalize(warning))),
    changes.length === 0 && h("p.eyebrow", head[0]),
    dataTable(head, changes),
    changes.length === 0 && log.length === 0 && h("p.muted", "No money moves."),
    log.map((line) => h("p.muted.preview-log", line)),
    consequences.map((line) => h("p", line)),
    result.secret_ceilings_ignored && h("p.muted", "A rival's secret ceiling may still beat it."),
    result.depends_on_chance && h("p.muted", "What follows depends on the dice or the cards."),
  ];
}

/** Draws a dry run's `result`, or the `problem` for which it was refused. */
export function preview(table, { result, problem }) {
  const blank = [
    h("p.eyebrow", "Preview"),
    !problem && h("p.muted", "Appears as you fill this in."),
  ];
  return h(
    ".preview-space",
    h(
      ".preview",
      { "aria-live": "polite", tabindex: result && 0 },
      result ? effects(table, result) : blank,
    ),
    errorLine(problem),
  );
}
