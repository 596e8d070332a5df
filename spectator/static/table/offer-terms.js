// Shows the terms of a trade offer, and what accepting it would do.

import { h } from "../lib/dom.js";
import { count, label, money } from "../lib/format.js";
import { deedLabel, partyOrYou, signedAmount } from "./labels.js";

function newShares(party, price, worth) {
  const priced = `New ${party} shares priced at ${money(price)}`;
  return worth === undefined ? priced : [priced, ", ", h("b", `really worth ${money(worth)}`)];
}

function side(table, party, bundle, worth) {
  const lines = [
    bundle.cash > 0 && h("span.numeric", money(bundle.cash)),
    ...(bundle.properties ?? []).map((id) => deedLabel(table, table.tile(id))),
    ...Object.entries(bundle.shares ?? {}).map(([ticker, n]) => `${count(n)} ${ticker} shares`),
    ...Object.entries(bundle.items ?? {}).map(([item, n]) => `${label(item)} × ${n}`),
    bundle.new_shares_worth > 0 && newShares(party, bundle.new_shares_worth, worth),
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
export function offerTerms(table, offer) {
  const worth = table.outlooks[offer.id]?.really_worth;
  return [
    h(
      ".offer-terms",
      side(table, offer.from, offer.give, worth?.give),
      side(table, offer.to, offer.get, worth?.get),
    ),
    offer.into && h("p.muted", `The deeds go into ${offer.into}.`),
    offer.message && h("blockquote.said", offer.message),
  ];
}

/** Draws what accepting would do to the answerer's net worth, to groups and to chairs. */
export function offerOutlook(table, offer) {
  const { net_worth = {}, consequences = [], refused } = table.outlooks[offer.id] ?? {};
  const change = ([party, by]) =>
    h(
      "p",
      `If accepted, ${party === table.you ? "your" : `${table.name(party)}’s`} net worth: `,
      by ? h("b.numeric", signedAmount(by)) : "no change",
    );
  return h(
    ".offer-outlook",
    refused && h("p.warning", `It cannot be accepted now. ${refused}`),
    Object.entries(net_worth).map(change),
    consequences.map((line) => h("p", line)),
  );
}
