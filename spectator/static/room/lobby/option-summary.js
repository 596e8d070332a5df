// The lobby's summary of a room's options.

import { h } from "../../lib/dom.js";
import { label, money } from "../../lib/format.js";

/** Lists the options that shape a game most. */
export function optionSummary({ options, from }) {
  const rates = Object.entries(options.loan_rates ?? {}).map(([turns, rate]) =>
    h("div", `${rate}% a turn for ${turns} turns`),
  );
  const facts = [
    from
      ? ["Begins at", `Move ${from.version} of ${from.name}, in round ${from.round}`]
      : ["Starting cash", money(options.starting_cash)],
    ["Rounds", options.round_limit || "No limit"],
    ["Loans", options.loans ? rates : "Off"],
    ["Corporations", options.corporations ? "On" : "Off"],
    ["Auctions", label(options.auctions)],
    ["Decision clock", options.decision_seconds ? `${options.decision_seconds} seconds` : "Off"],
  ];
  return h(
    "dl.rows",
    facts.map(([name, value]) => h(".spread", h("dt.muted", name), h("dd", value))),
  );
}
