// The sheets behind a player, a corporation and a tile.

import { h } from "../lib/dom.js";
import { count, label, money, percent, plural, sharePrice } from "../lib/format.js";
import { ledger } from "../widgets/data-table.js";
import { openSheet } from "../widgets/dialog.js";
import { buildingsAt, deedName, groupVars, partyName } from "./labels.js";
import { POLICIES } from "./wording.js";

const facts = (pairs) =>
  h(
    "dl.facts",
    pairs.filter(Boolean).map(([name, value]) => h("div", h("dt.eyebrow", name), h("dd", value))),
  );

const figure = (amount) => h("span.figure", money(amount));

function deedsLedger(table, id) {
  const rows = table.tilesOf(id).map((tile) => {
    const deed = table.state.deeds[tile.id];
    return [deedName(table, tile), money(deed.rent), money(deed.book_value)];
  });
  return ledger(["Deeds", "Rent", "Value"], rows);
}

function loansLedger(table, id) {
  const rows = table.loansOf(id).map((loan) => {
    const left = `${plural(loan.turns_left, "turn")} left, autopay ${loan.autopay ? "on" : "off"}`;
    const name = [`${loan.id} at ${loan.rate}%`, h("small.hint", left)];
    return [name, money(loan.next_payment ?? 0), money(loan.balance)];
  });
  return ledger(["Loans", "Next due", "Balance"], rows);
}

function playerSheet(table, id) {
  const player = table.player(id);
  if (player.bankrupt) return h("p.muted", "Bankrupt, and out of the game.");
  const shares = Object.entries(player.shares ?? {}).map(([ticker, held]) => [
    partyName(table, ticker),
    count(held),
    percent(held / table.corp(ticker).total_shares),
  ]);
  const items = Object.entries(player.items ?? {}).map(([item, held]) => [
    [label(item), h("small.hint", table.reference.items[item]?.description)],
    count(held),
  ]);
  const claims = table.claimsOn(id).map((c) => [partyName(table, c.creditor), money(c.amount)]);
  const parts = Object.entries(player.worth).filter(([part, value]) => value || part === "cash");
  return [
    facts([
      ["Net worth", figure(player.net_worth)],
      ...parts.map(([part, value]) => [label(part), figure(value)]),
      player.can_borrow > 0 && ["Can borrow", figure(player.can_borrow)],
      ["At", player.in_jail ? "In jail" : table.tile(player.at).name],
    ]),
    ledger(["Owes", "Amount"], claims),
    deedsLedger(table, id),
    ledger(["Shares", "Held", "Stake"], shares),
    loansLedger(table, id),
    ledger(["Items", "Held"], items),
  ];
}

function corporationSheet(table, ticker) {
  const corp = table.corp(ticker);
  if (!corp || corp.insolvent) return h("p.muted", "Insolvent, and wound up.");
  const stake = (name, held) => held > 0 && [name, count(held), percent(held / corp.total_shares)];
  const holder = ({ id, shares }) => {
    const backs = corp.backing?.[id];
    const vote = backs && h("small.hint", `Backs ${table.name(backs)}`);
    return stake([partyName(table, id), vote], shares?.[ticker]);
  };
  const policy = POLICIES[corp.rent_policy];
  const lock = corp.locked_turns > 0 ? ` Locked for ${plural(corp.locked_turns, "turn")}.` : "";
  return [
    facts([
      ["Net assets", figure(corp.nav)],
      ["Treasury", figure(corp.cash)],
      ["Per share", h("span.figure", sharePrice(corp.value_per_share))],
      ["Chairman", corp.chairman ? partyName(table, corp.chairman) : "Nobody"],
    ]),
    h("p", h("strong", `${policy.text}. `), policy.detail, lock),
    ledger(
      ["Holders", "Shares", "Stake"],
      [...table.state.players.map(holder), stake("The treasury", corp.treasury_shares)],
    ),
    deedsLedger(table, ticker),
    loansLedger(table, ticker),
  ];
}

// Where a tile takes a building for every rent, the rents go by building; otherwise by deeds held.
function rentLedger(table, tile, deed) {
  const rents = tile.rents ?? [];
  const byBuilding = rents.length > 1 && table.levels(tile).length >= rents.length - 1;
  const name = (at) => {
    if (!byBuilding) return `${at + 1} owned`;
    return at === 0 ? "No buildings" : buildingsAt(table, tile, at);
  };
  const shown = byBuilding ? rents.slice(0, table.levels(tile).length + 1) : rents;
  const rows = shown.map((rent, at) => [name(at), money(rent)]);
  return ledger(["With", "Listed rent"], rows, byBuilding ? deed?.level : undefined);
}

function tileSheet(table, tile) {
  const deed = table.state.deeds[tile.id];
  const here = table.solvent().filter((player) => player.at === tile.id);
  return [
    tile.group && h("p.band", { vars: groupVars(table, tile) }),
    h("p.muted", table.reference.tile_types[tile.kind] ?? "Draw a card."),
    facts([
      tile.price && ["Price", figure(tile.price)],
      tile.building_cost && ["To build", figure(tile.building_cost)],
      tile.amounts && ["Amount", h("span.figure", tile.amounts.map(money).join(" / "))],
      deed && ["Rent now", deed.mortgaged ? "Mortgaged" : figure(deed.rent)],
      deed?.level > 0 && ["Built", buildingsAt(table, tile, deed.level)],
      tile.price && ["Owner", deed ? partyName(table, deed.owner) : "For sale"],
    ]),
    rentLedger(table, tile, deed),
    here.length > 0 && h("p.muted", `Here now: ${here.map(({ name }) => name).join(", ")}`),
  ];
}

export const showPlayer = (table, id) => openSheet(table.name(id), () => playerSheet(table, id));

export const showCorporation = (table, ticker) =>
  openSheet(ticker, () => corporationSheet(table, ticker));

/** `extras(id)` adds what a seated player can do about the tile. */
export const showTile = (table, id, extras) =>
  openSheet(table.tile(id).name, () => [tileSheet(table, table.tile(id)), extras?.(id)]);
