// The forms for proposing a trade, answering an offer and sending money.

import { withoutBlanks } from "../../lib/collections.js";
import { button, h } from "../../lib/dom.js";
import { count, label, money } from "../../lib/format.js";
import { offerTerms } from "../../table/offer-terms.js";
import { closeDialog } from "../../widgets/dialog.js";
import {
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
  );
}

/** Reads `sideFields` into a bundle for the payload. */
export const bundle = (form, side) =>
  withoutBlanks({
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
    return [
      h(
        ".columns",
        selectField("to", "Trade with", partyOptions(table, parties), { value: preset.to }),
        !preset.counters && actorField(form),
      ),
      h(
        ".columns",
        sideFields(form, "give", "You give", actor(form)),
        sideFields(form, "get", "You get", to),
      ),
      intoField(form, to),
      textField("message", "Message (optional)"),
    ];
  },
  payload(form) {
    const sides = withoutBlanks({ give: bundle(form, "give"), get: bundle(form, "get") });
    const rest = ["to", "corp", "into", "counters", "message"].map((key) => [key, form.get(key)]);
    return ifGiven(sides, {
      give: {},
      get: {},
      ...sides,
      ...withoutBlanks(Object.fromEntries(rest)),
    });
  },
};

const openOffer = (form) => form.table.state.offers.find(({ id }) => id === form.preset.offer);

function counter(form, offer) {
  const corp = offer.to === form.seat.id ? undefined : offer.to;
  const preset = { counters: offer.id, to: offer.from, corp, give: offer.get, get: offer.give };
  form.seat.open("propose_trade", preset);
}

const accept_trade = {
  title: "An offer for you",
  submit: "Accept",
  fields(form) {
    const offer = openOffer(form);
    return offer ? offerTerms(form.table, offer) : emptyNote("This offer has closed.");
  },
  payload: (form) => ifGiven(openOffer(form), { offer: form.preset.offer }),
  otherButtons(form) {
    const offer = openOffer(form);
    if (!offer) return null;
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
      selectField("to", "To", parties, { value: form.preset.to }),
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
