// Shows the terms of a trade offer.

import { h } from "../lib/dom.js";
import { count, label, money } from "../lib/format.js";
import { deedLabel, partyOrYou } from "./labels.js";

function side(table, party, bundle) {
  const lines = [
    bundle.cash > 0 && h("span.numeric", money(bundle.cash)),
    ...(bundle.properties ?? []).map((id) => deedLabel(table, table.tile(id))),
    ...Object.entries(bundle.shares ?? {}).map(([ticker, n]) => `${count(n)} ${ticker} shares`),
    ...Object.entries(bundle.items ?? {}).map(([item, n]) => `${label(item)} × ${n}`),
    bundle.new_shares_worth > 0 && `New ${party} shares worth ${money(bundle.new_shares_worth)}`,
  ].filter(Boolean);
  return h(
    "div",
    h(
      "p.byline",
      partyOrYou(table, party),
      h("span.muted", party === table.you ? "give" : "gives"),
    ),
    h("ul", lines.length ? lines.map((line) => h("li", line)) : h("li.muted", "Nothing")),
  );
}

/** Draws who gives what, and the offer's message. */
export const offerTerms = (table, offer) => [
  h(".offer-terms", side(table, offer.from, offer.give), side(table, offer.to, offer.get)),
  offer.into && h("p.muted", `The deeds go into ${offer.into}.`),
  offer.message && h("blockquote.said", offer.message),
];
