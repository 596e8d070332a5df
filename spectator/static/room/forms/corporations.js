// The forms for floating, running and investing in corporations.

import { withoutBlanks } from "../../lib/collections.js";
import { count, sharePrice } from "../../lib/format.js";
import { POLICIES } from "../../table/wording.js";
import {
  cardsField,
  checkField,
  countField,
  moneyField,
  selectField,
  textField,
} from "../../widgets/fields.js";
import { corpField, deedsField, ifGiven, partyOptions } from "./shared-fields.js";

const myDeeds = (form, title) =>
  deedsField(form, "properties", title, form.table.tilesOf(form.seat.id));

const withDeeds = (form, rest) =>
  ifGiven(form.all("properties"), withoutBlanks({ properties: form.all("properties"), ...rest }));

const chosenCorp = (form) => form.table.corp(form.get("corp"));

const held = (form) => form.table.corps().filter((corp) => form.seat.player.shares?.[corp.ticker]);

const create_ipo = {
  title: "Float a corporation",
  hint: "Your deeds become a corporation. You get all its shares and the chair; no cash moves.",
  submit: "Float it",
  fields: (form) => [
    textField("ticker", "Ticker", {
      required: true,
      class: "code-input",
      autocapitalize: "characters",
      hint: "A short name of letters and digits, such as MBS.",
    }),
    myDeeds(form, "Deeds to put in"),
  ],
  payload: (form) => ifGiven(form.get("ticker"), withDeeds(form, { ticker: form.get("ticker") })),
};

const add_to_corporation = {
  title: "Add deeds to a corporation",
  submit: "Add the deeds",
  fields: (form) => [
    corpField(form.seat.chaired()),
    myDeeds(form, "Deeds to move in"),
    checkField("issue_shares", "Take new shares for them", {
      checked: true,
      hint: "Otherwise they are a gift to all the holders.",
    }),
  ],
  payload: (form) =>
    withDeeds(form, { corp: form.get("corp"), issue_shares: form.checked("issue_shares") }),
};

const offer_property = {
  title: "Offer deeds to a corporation",
  submit: "Send the offer",
  fields: (form) => [
    corpField(form.seat.othersCorps()),
    myDeeds(form, "Deeds to offer"),
    moneyField("price", "Price", { hint: "Leave it empty to ask for their book value." }),
    cardsField("pay_with", "Paid in", [
      { value: "shares", text: "New shares" },
      { value: "cash", text: "Treasury cash" },
    ]),
  ],
  payload: (form) =>
    withDeeds(form, {
      corp: form.get("corp"),
      price: form.get("price"),
      pay_with: form.get("pay_with"),
    }),
};

const buy_shares = {
  title: "Buy treasury shares",
  submit: "Buy the shares",
  fields(form) {
    const corp = chosenCorp(form);
    const selling = form.table.corps().filter((each) => each.treasury_shares > 0);
    const hint =
      corp && `${count(corp.treasury_shares)} for sale at ${sharePrice(corp.value_per_share)}.`;
    return [corpField(selling), countField("shares", "Shares", { required: true, hint })];
  },
  payload: (form) =>
    ifGiven(form.get("shares"), { corp: form.get("corp"), shares: form.get("shares") }),
};

const pay_dividend = {
  title: "Pay a dividend",
  submit: "Pay the dividend",
  fields: (form) => [
    corpField(form.seat.chaired()),
    moneyField("amount", "Amount", { required: true, hint: "Split among the holders by shares." }),
  ],
  payload: (form) =>
    ifGiven(form.get("amount"), { corp: form.get("corp"), amount: form.get("amount") }),
};

function policyForm(corpsOf, words) {
  return {
    ...words,
    fields(form) {
      const now = chosenCorp(form)?.rent_policy;
      const options = Object.entries(POLICIES).map(([value, { text, detail }]) => ({
        value,
        text: value === now ? `${text} (current)` : text,
        detail,
      }));
      const value = options.find((option) => option.value !== now).value;
      return [corpField(corpsOf(form)), cardsField("policy", "Rent", options, { value })];
    },
    payload: (form) => ({ corp: form.get("corp"), policy: form.get("policy") }),
  };
}

const vote_chairman = {
  title: "Back a chairman",
  hint: "Your shares stand behind this player until you change your mind.",
  submit: "Cast my vote",
  fields(form) {
    const solvent = form.table.solvent().map((player) => player.id);
    const value = chosenCorp(form)?.backing?.[form.seat.id] ?? form.seat.id;
    return [
      corpField(held(form)),
      selectField("candidate", "Candidate", partyOptions(form.table, solvent), { value }),
    ];
  },
  payload: (form) => ({ corp: form.get("corp"), candidate: form.get("candidate") }),
};

export const CORPORATION_FORMS = {
  create_ipo,
  add_to_corporation,
  pay_dividend,
  set_rent_policy: policyForm((form) => form.seat.chaired(), {
    title: "Set the rent policy",
    hint: "A new policy is locked for several turns.",
    submit: "Set the policy",
  }),
  propose_rent_policy: policyForm(held, {
    title: "Propose a rent policy",
    hint: "It passes when every holder agrees, even while the policy is locked.",
    submit: "Call the vote",
  }),
  vote_chairman,
  buy_shares,
  offer_property,
};
