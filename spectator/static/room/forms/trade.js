// The forms for proposing a trade, answering an offer and sending money.

import { withoutBlanks } from "../../lib/collections.js";
import { button, h } from "../../lib/dom.js";
import { count, label, list, money } from "../../lib/format.js";
import { offerTerms } from "../../table/offer-terms.js";
import { closeDialog } from "../../widgets/dialog.js";
import {
  cardsField,
  checkField,
  countField,
  moneyField,
  selectField,
  textField,
} from "../../widgets/fields.js";
import {
  actor,
  actorField,
  deedsField,
  emptyNote,
  ifGiven,
  partyOptions,
} from "./shared-fields.js";

const BUNDLE_PARTS = ["cash", "properties", "shares", "items", "new_shares_worth"];

const rivals = (form) =>
  form.table
    .solvent()
    .map((player) => player.id)
    .filter((id) => id !== form.seat.id);

const tickers = (corps) => corps.map((corp) => corp.ticker);

/** Draws the fields for what one party hands over. `side` is "give" or "get". */
export function sideFields(form, side, title, id) {
  const party = form.table.party(id);
  if (!party) return null;
  const start = form.preset[side] ?? {};
  const shares = party.ticker ? { [id]: party.treasury_shares } : party.shares;
  const counted = (kind, holdings, name) =>
    Object.entries(holdings ?? {})
      .filter(([, held]) => held > 0)
      .map(([key, held]) =>
        countField(`${side}-${kind}:${key}`, name(key), {
          value: start[kind]?.[key],
          hint: `Holds ${count(held)}.`,
        }),
      );
  const lost = [
    ...(start.properties ?? [])
      .filter((tile) => form.table.state.deeds[tile]?.owner !== id)
      .map((tile) => form.table.tile(tile).name),
    ...Object.keys(start.shares ?? {})
      .filter((ticker) => !shares?.[ticker])
      .map((ticker) => `${ticker} shares`),
    ...Object.keys(start.items ?? {})
      .filter((item) => !party.items?.[item])
      .map(label),
  ];
  return h(
    "fieldset.trade-side.stack",
    { key: `${side} ${id}` },
    h("legend", title),
    moneyField(`${side}-cash`, "Cash", { value: start.cash, hint: `Has ${money(party.cash)}.` }),
    deedsField(form, `${side}-deeds`, "Deeds", form.table.tilesOf(id), start.properties ?? []),
    counted("shares", shares, (ticker) => `${ticker} shares`),
    counted("items", party.items, label),
    party.ticker &&
      moneyField(`${side}-new`, "New shares worth", { value: start.new_shares_worth }),
    otherParts(form, side).map(([name]) => emptyNote(`${label(name)}: as in the offer.`)),
    lost.length > 0 && h("p.warning", `Left out, as this side does not hold it: ${list(lost)}.`),
  );
}

/** Returns the parts of the preset's bundle that have no control, such as a game's own assets. */
const otherParts = (form, side) =>
  Object.entries(form.preset[side] ?? {}).filter(([name]) => !BUNDLE_PARTS.includes(name));

/** Reads `sideFields` into a bundle for the payload. */
export const bundle = (form, side) =>
  withoutBlanks({
    ...Object.fromEntries(otherParts(form, side)),
    cash: form.get(`${side}-cash`),
    properties: form.all(`${side}-deeds`),
    shares: form.counts(`${side}-shares`),
    items: form.counts(`${side}-items`),
    new_shares_worth: form.get(`${side}-new`),
  });

function intoField(form, to) {
  const corps = form.table.chairedBy(to);
  if (corps.length === 0) return null;
  const options = [{ value: "", text: form.table.name(to) }];
  options.push(...partyOptions(form.table, tickers(corps)));
  return selectField("into", "The deeds I give go to", options);
}

/** Draws the choice of who makes a counter to an offer that put deeds into the corporation. */
function takerField(ticker) {
  const options = [
    { value: ticker, text: ticker, detail: "As offered. What you give comes from its treasury." },
    { value: "", text: "Myself", detail: `You pay, and can add them to ${ticker} afterwards.` },
  ];
  return cardsField("corp", "The deeds I get go to", options);
}

const openOffer = (form, id) => form.table.state.offers.find((offer) => offer.id === id);

const propose_trade = {
  title: (form) => (form.preset.counters ? "Make a counter-offer" : "Propose a trade"),
  submit: "Send the offer",
  wide: true,
  fields(form) {
    const { table, preset } = form;
    const parties = preset.counters
      ? [preset.to]
      : [...rivals(form), ...tickers(form.seat.othersCorps())];
    const to = form.get("to");
    const lapsed = preset.counters && !openOffer(form, preset.counters);
    return [
      lapsed && h("p.warning", { role: "alert" }, "That offer has closed. This goes as a new one."),
      h(
        ".columns",
        selectField("to", "Trade with", partyOptions(table, parties)),
        !preset.counters && actorField(form),
        preset.taker && takerField(preset.taker),
      ),
      h(
        ".columns",
        sideFields(form, "give", "You give", actor(form)),
        sideFields(form, "get", "You get", to),
      ),
      intoField(form, to),
      !form.get("get-cash") &&
        moneyField("up_to", "The most I would pay (optional, secret)", {
          hint: "A counter-offer for the same things at this price or less is accepted at once.",
        }),
      table.options.table_talk && textField("message", "Message (optional)"),
    ];
  },
  payload(form) {
    const sides = withoutBlanks({ give: bundle(form, "give"), get: bundle(form, "get") });
    const rest = ["to", "corp", "into", "message", "up_to"].map((key) => [key, form.get(key)]);
    return ifGiven(sides, {
      give: {},
      get: {},
      ...sides,
      ...withoutBlanks({
        ...Object.fromEntries(rest),
        counters: openOffer(form, form.preset.counters)?.id,
      }),
    });
  },
};

// `into` can name only the other side's corporation, so a counter keeps the deeds going to one's
// own by being made for it.
function counter(form, offer) {
  form.seat.open("propose_trade", {
    counters: offer.id,
    to: offer.from,
    corp: offer.into ?? (offer.to === form.seat.id ? undefined : offer.to),
    give: offer.get,
    get: offer.give,
    taker: offer.into,
  });
}

const accept_trade = {
  title: "An offer for you",
  submit: "Accept",
  fields: (form) => offerTerms(form.table, openOffer(form, form.preset.offer)),
  payload: (form) => ({ offer: form.preset.offer }),
  otherButtons(form) {
    const offer = openOffer(form, form.preset.offer);
    const decline = () => {
      closeDialog();
      form.seat.play("decline_trade", { offer: offer.id });
    };
    return [
      button("Decline", decline),
      form.seat.may("propose_trade") && button("Counter", () => counter(form, offer)),
    ];
  },
};

const ownTreasury = (form) => tickers(form.seat.chaired()).includes(form.get("to"));

const send_money = {
  title: "Send money",
  submit: "Send it",
  fields(form) {
    const parties = partyOptions(form.table, [...rivals(form), ...tickers(form.table.corps())]);
    return [
      selectField("to", "To", parties),
      moneyField("amount", "Amount", {
        required: true,
        hint: `You have ${money(form.seat.player.cash)}.`,
      }),
      ownTreasury(form) && checkField("issue_shares", "Take new shares for it", { checked: true }),
    ];
  },
  payload: (form) =>
    ifGiven(form.get("amount"), {
      to: form.get("to"),
      amount: form.get("amount"),
      ...(ownTreasury(form) && { issue_shares: form.checked("issue_shares") }),
    }),
};

export const TRADE_FORMS = { propose_trade, accept_trade, send_money };
