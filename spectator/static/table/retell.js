// The server words its refusals, warnings and previews for agents. This retells them for a person.

import { capitalize } from "../lib/format.js";

// Each action as an order, and those that raise money as they read after "by".
const ACTIONS = {
  add_to_corporation: ["add the deeds yourself"],
  buy_property: ["buy it"],
  end_turn: ["end your turn"],
  mortgage: ["mortgage", "mortgaging"],
  pass_auction: ["pass"],
  pay_jail_fine: ["pay the fine"],
  place_bid: ["bid"],
  propose_rent_policy: ["propose a rent policy"],
  propose_trade: ["propose a trade", "trading"],
  refinance: ["refinance", "refinancing"],
  roll_dice: ["roll"],
  sell_buildings: ["sell buildings", "selling buildings"],
  start_auction: ["auction it"],
  take_loan: ["borrow", "borrowing"],
};

// A refusal starts with the fields at fault. The forms have these names for them.
const FIELDS = {
  corp: "Corporation",
  get: "You get",
  give: "You give",
  properties: "Deeds",
  text: "Message",
  up_to: "Amount",
};

const EITHER = new Intl.ListFormat("en-GB", { type: "disjunction" });

const spaced = (name) => name.replaceAll("_", " ");
const order = (name) => ACTIONS[name]?.[0] ?? spaced(name);
const means = (name) => ACTIONS[name]?.[1] ?? spaced(name);

const PHRASES = [
  [/ Call wait_for_turn\./, " Wait for your turn."],
  [/ (See legal_actions|wait_for_turn returns [^.]*|The state holds the standings)\./, ""],
  [/Under strict_order /, ""],
  [/ \((issue_shares false|up_to)\)/, ""],
  [/^(\w+: )+/, (names) => names.replaceAll(/\w+/g, (name) => FIELDS[name] ?? capitalize(name))],
  [
    /\bby (\w+(?: or \w+)*)(?=[.,;]|$)/g,
    (_all, ways) => `by ${EITHER.format(ways.split(" or ").map(means))}`,
  ],
  [/\b(?:Send|Finish with) (\w+_\w+)/g, (_all, name) => capitalize(order(name))],
  [/\bSend (?=one such|a positive|some words)/, "Type "],
  [/\b[a-zA-Z]+(_[a-z]+)+\b/g, order],
];

/** Names go in last, so that nothing a player typed is taken for an agent's word. */
export function retell(table, text) {
  const phrases = [...PHRASES, [` and ${table.you} has `, " and you have "]];
  const plain = phrases.reduce((said, [from, to]) => said.replace(from, to), text);
  const named = (id, at) => {
    const tile = table.tile(id);
    // "go" and "jail" are everyday words as well as ids.
    const isTile = tile && (tile.price || id.includes("-") || plain.endsWith("moved to ", at));
    return table.player(id)?.name ?? (isTile ? tile.name : id);
  };
  return capitalize(plain.replaceAll(/\b[a-z][a-z\d-]*/g, named));
}
