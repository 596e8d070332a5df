// The dialogs with the details of a player and a corporation.

import { rentText } from "../board/rent-text.js";
import { h } from "../lib/dom.js";
import { count, label, money, percent, plural, sharePrice } from "../lib/format.js";
import { dataTable } from "../widgets/data-table.js";
import { openDialog } from "../widgets/dialog.js";
import { bankruptcyDetails, bankruptcyText } from "./bankruptcies.js";
import { deedLabel, partyLabel } from "./labels.js";
import { POLICIES } from "./wording.js";

/** Draws pairs of a name and a value, skipping any that is false. */
export const facts = (pairs) =>
  pairs.some(Boolean) &&
  h(
    "dl.facts",
    pairs.filter(Boolean).map(([name, value]) => h("div", h("dt.eyebrow", name), h("dd", value))),
  );

const moneyText = (amount) => h("span.numeric", money(amount));

function deedsTable(table, id) {
  const rows = table.tilesOf(id).map((tile) => {
    const deed = table.state.deeds[tile.id];
    const rent = rentText(table.reference, tile.id, deed.rent);
    return [deedLabel(table, tile), rent, money(deed.book_value)];
  });
  return dataTable(["Deeds", "Rent", "Value"], rows);
}

function loansTable(table, id) {
  const rows = table.loansOf(id).map((loan) => {
    const left = `${plural(loan.turns_left, "turn")} left, autopay ${loan.autopay ? "on" : "off"}`;
    const name = [`${loan.id} at ${loan.rate}%`, h("small.hint", left)];
    return [name, money(loan.next_payment ?? 0), money(loan.balance)];
  });
  return dataTable(["Loans", "Next due", "Balance"], rows);
}

function playerDetails(table, id) {
  const player = table.player(id);
  if (player.bankrupt) {
    const lines = [`${bankruptcyText(table, player)}.`, ...bankruptcyDetails(table, player)];
    return lines.map((line) => h("p", line));
  }
  const shares = Object.entries(player.shares ?? {}).map(([ticker, held]) => [
    partyLabel(table, ticker),
    count(held),
    percent(held / table.corp(ticker).total_shares),
  ]);
  const items = Object.entries(player.items ?? {}).map(([item, held]) => [
    [label(item), h("small.hint", table.reference.items[item]?.description)],
    count(held),
  ]);
  const claims = table.claimsOn(id).map((c) => [partyLabel(table, c.creditor), money(c.amount)]);
  const parts = Object.entries(player.worth).filter(([part, value]) => value || part === "cash");
  return [
    facts([
      ["Net worth", moneyText(player.net_worth)],
      ...parts.map(([part, value]) => [label(part), moneyText(value)]),
      player.can_borrow > 0 && ["Can borrow", moneyText(player.can_borrow)],
      ["At", player.in_jail ? "In jail" : table.tile(player.at).name],
    ]),
    dataTable(["Owes", "Amount"], claims),
    deedsTable(table, id),
    dataTable(["Shares", "Held", "Stake"], shares),
    loansTable(table, id),
    dataTable(["Items", "Held"], items),
  ];
}

function corporationDetails(table, ticker) {
  const corp = table.corp(ticker);
  if (!corp || corp.insolvent) return h("p.muted", "Insolvent, and wound up.");
  const stake = (name, held) => held > 0 && [name, count(held), percent(held / corp.total_shares)];
  const holder = ({ id, shares }) => {
    const backs = corp.backing?.[id];
    const vote = backs && h("small.hint", `Backs ${table.name(backs)}`);
    return stake([partyLabel(table, id), vote], shares?.[ticker]);
  };
  const policy = POLICIES[corp.rent_policy];
  const lock = corp.locked_turns > 0 ? ` Locked for ${plural(corp.locked_turns, "turn")}.` : "";
  return [
    facts([
      ["Net assets", moneyText(corp.nav)],
      ["Treasury", moneyText(corp.cash)],
      ["Per share", h("span.numeric", sharePrice(corp.value_per_share))],
      ["Chairman", corp.chairman ? partyLabel(table, corp.chairman) : "Nobody"],
    ]),
    h("p", h("strong", `${policy.text}. `), policy.detail, lock),
    dataTable(
      ["Holders", "Shares", "Stake"],
      [...table.state.players.map(holder), stake("The treasury", corp.treasury_shares)],
    ),
    deedsTable(table, ticker),
    loansTable(table, ticker),
  ];
}

export const showPlayer = (table, id) => openDialog(table.name(id), () => playerDetails(table, id));

export const showCorporation = (table, ticker) =>
  openDialog(ticker, () => corporationDetails(table, ticker));
