// Says which form each action gets, and where it stands in the All moves dialog.
//
// To give an action its own form, add the form to one of the tables that make up FORMS, and list
// the action in MENU. An action with no form gets a generated one.

import { label } from "../../lib/format.js";
import { CONFIRMATION_FORMS } from "./confirmations.js";
import { CORPORATION_FORMS } from "./corporations.js";
import { generatedForm } from "./generated.js";
import { LOAN_FORMS } from "./loans.js";
import { PROPERTY_FORMS } from "./property.js";
import { STANDING_ORDER_FORMS } from "./standing-orders.js";
import { TRADE_FORMS } from "./trade.js";

const FORMS = {
  ...PROPERTY_FORMS,
  ...LOAN_FORMS,
  ...CORPORATION_FORMS,
  ...TRADE_FORMS,
  ...STANDING_ORDER_FORMS,
  ...CONFIRMATION_FORMS,
};

/** The All moves dialog by heading: each action with its name and what it is good for. */
export const MENU = {
  Property: {
    build: ["Build", "Raise your rents"],
    sell_buildings: ["Sell buildings", "Turn them back into cash"],
    mortgage: ["Mortgage", "Cash now, but no rent"],
    unmortgage: ["Lift mortgages", "Earn rent again"],
  },
  Deals: {
    propose_trade: ["Trade", "Swap what you hold"],
    send_money: ["Send money", "A payment or a gift"],
  },
  Loans: {
    take_loan: ["Borrow", "Against what you own"],
    repay_loan: ["Repay", "All or part of a loan"],
    refinance: ["Refinance", "Replace loans with a new one"],
    set_autopay: ["Autopay", "Instalments on or off"],
  },
  Corporations: {
    create_ipo: ["Float (IPO)", "Turn deeds into a corporation"],
    add_to_corporation: ["Add deeds", "To a corporation you chair"],
    pay_dividend: ["Pay a dividend", "From treasury to holders"],
    set_rent_policy: ["Set rent policy", "Reinvest or pay out"],
    propose_rent_policy: ["Propose rent policy", "Put it to the holders"],
    vote_chairman: ["Back a chairman", "Vote with your shares"],
    buy_shares: ["Buy shares", "From a treasury"],
    offer_property: ["Offer deeds", "For shares or treasury cash"],
  },
  Seat: {
    set_orders: ["Standing orders", "Roll and end turns for me"],
    resign: ["Resign", "Leave the game"],
  },
};

/** The actions played from the control panel and the talk box, and so not in MENU. */
const PROMPTED = [
  "roll_dice",
  "end_turn",
  "buy_property",
  "start_auction",
  "pay_jail_fine",
  "use_jail_card",
  "place_bid",
  "pass_auction",
  "accept_trade",
  "decline_trade",
  "vote",
  "choose",
  "say",
];

/** Returns whether an action is one that these pages do not know: a game's own. */
export const isCustomAction = (type) => !(type in FORMS || PROMPTED.includes(type));

/** Returns the specification of an action's form. */
export const formFor = (table, type) => FORMS[type] ?? generatedForm(table.action(type));

const NAMES = Object.assign({ accept_trade: ["Accept an offer"] }, ...Object.values(MENU));

/** Returns an action's name as a button shows it. */
export const actionName = (type) => NAMES[type]?.[0] ?? label(type);
