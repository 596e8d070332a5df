// Open business: the auction, offers, votes and unpaid claims.

import { h } from "../../lib/dom.js";
import { list, money } from "../../lib/format.js";
import { deedName, partyName } from "../labels.js";
import { offerTerms } from "../offer-terms.js";
import { POLICIES } from "../wording.js";

const ticket = (key, title, clock, ...body) =>
  h(".panel.ticket", { key }, h(".spread", h("h2.eyebrow", title), clock), body);

const buttons = (all) => all?.some(Boolean) && h(".buttons", all);

function auctionTicket(table, auction, live) {
  const tile = table.tile(auction.tile);
  const passed = (auction.passed ?? []).map(table.name);
  return ticket(
    "auction",
    "Auction",
    live?.auctionClock(),
    h(".spread", deedName(table, tile), h("span.figure.muted", `List ${money(tile.price)}`)),
    auction.high_bidder
      ? h(
          ".spread",
          partyName(table, auction.high_bidder),
          h("b.bid.figure", money(auction.high_bid)),
        )
      : h("p.muted", "No bid yet."),
    passed.length > 0 && h("small.hint", `Passed: ${list(passed)}`),
    buttons(live?.auctionButtons()),
  );
}

const offerTicket = (table, offer, live) =>
  ticket(
    offer.id,
    `Offer ${offer.id}`,
    live?.offerClock(offer.id),
    offerTerms(table, offer),
    buttons(live?.offerButtons(offer)),
  );

export const motion = (table, vote) =>
  `${table.name(vote.by)} proposes a new rent policy for ${vote.corp}. ${POLICIES[vote.policy].detail}`;

const voteTicket = (table, vote, live) =>
  ticket(
    vote.id,
    `Vote in ${vote.corp}`,
    live?.offerClock(vote.id),
    h("p", motion(table, vote)),
    h("small.hint", `Still to vote: ${list(vote.waiting_for.map(table.name))}`),
    buttons(live?.voteButtons(vote)),
  );

function claimsTicket(table, claims) {
  const line = ({ debtor, creditor, amount }) =>
    h(
      "p",
      `${table.name(debtor)} owes ${table.name(creditor)} `,
      h("b.figure.loss", money(amount)),
    );
  return claims.length > 0 && ticket("claims", "Unpaid", null, claims.map(line));
}

/** `live` supplies clocks and buttons; a replay has none. */
export function floor(table, live) {
  const { auction, offers, votes, claims, ending } = table.state;
  if (ending) return null;
  return [
    auction && auctionTicket(table, auction, live),
    offers.map((offer) => offerTicket(table, offer, live)),
    votes?.map((vote) => voteTicket(table, vote, live)),
    claimsTicket(table, claims),
  ];
}
