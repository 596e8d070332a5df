// The panel of open business: the auction, offers, votes and unpaid claims.

import { h } from "../../lib/dom.js";
import { list, money } from "../../lib/format.js";
import { deedLabel, partyLabel } from "../labels.js";
import { offerOutlook, offerTerms } from "../offer-terms.js";
import { nameInSentence, voteText } from "../wording.js";

const item = (key, title, clock, ...body) =>
  h(".panel.business-item", { key }, h(".spread", h("h2.eyebrow", title), clock), body);

const buttons = (all) => all?.some(Boolean) && h(".buttons", all);

function auctionItem(table, auction, controls) {
  const tile = table.tile(auction.tile);
  const passed = (auction.passed ?? []).map(table.name);
  return item(
    "auction",
    "Auction",
    controls?.auctionClock(),
    h(".spread", deedLabel(table, tile), h("span.numeric.muted", `List ${money(tile.price)}`)),
    auction.high_bidder
      ? h(
          ".spread",
          partyLabel(table, auction.high_bidder),
          h("b.bid.numeric", money(auction.high_bid)),
        )
      : h("p.muted", "No bid yet."),
    passed.length > 0 && h("small.hint", `Passed: ${list(passed)}`),
    buttons(controls?.auctionButtons()),
  );
}

const offerItem = (table, offer, controls) =>
  item(
    offer.id,
    `Offer ${offer.id}`,
    controls?.offerClock(offer.id),
    offerTerms(table, offer),
    offerOutlook(table, offer),
    buttons(controls?.offerButtons(offer)),
  );

const voteItem = (table, vote, controls) =>
  item(
    vote.id,
    `Vote in ${vote.corp}`,
    controls?.offerClock(vote.id),
    h("p", voteText(table, vote)),
    h("small.hint", `Still to vote: ${list(vote.waiting_for.map(table.name))}`),
    buttons(controls?.voteButtons(vote)),
  );

function claimsItem(table, claims) {
  const line = ({ debtor, creditor, amount }) =>
    h(
      "p",
      `${table.name(debtor)} owes ${nameInSentence(table, creditor)} `,
      h("b.numeric.loss", money(amount)),
    );
  return claims.length > 0 && item("claims", "Unpaid", null, claims.map(line));
}

/** Draws a card for each open item. `controls` supplies clocks and buttons; a replay has none. */
export function openBusiness(table, controls) {
  const { auction, offers, votes, claims, ending } = table.state;
  if (ending) return null;
  return [
    auction && auctionItem(table, auction, controls),
    offers.map((offer) => offerItem(table, offer, controls)),
    votes?.map((vote) => voteItem(table, vote, controls)),
    claimsItem(table, claims),
  ];
}
