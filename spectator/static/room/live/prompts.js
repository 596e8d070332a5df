// Works out what to ask a seated player, and which moves to offer as buttons.

import { label, list, money } from "../../lib/format.js";
import { nameInSentence, voteText } from "../../table/wording.js";
import { isCustomAction } from "../forms/catalog.js";
import { shortfallsFor } from "../forms/shortfall.js";
import { choosableTiles, deedNote, optionsOf, showOptions } from "./choose-tile.js";

const FEW_OPTIONS = 4;

// Why "Roll for me" has not rolled, by the state's `woken_for`. Other stops explain themselves.
const STOPS = {
  check_in: " Your standing orders stopped here, so that you can do business.",
  group_open_to_building: " Your standing orders stopped here, as you can build on a new group.",
  group_to_trade_for: " Your standing orders stopped here, as one trade would give you a group.",
};

// A prompt is {text, moves}; a move is [text, run], and the first is the obvious one.

const moveOf = (seat) => (text, type, payload) =>
  seat.may(type) && [text, () => seat.play(type, payload)];

const formOf = (seat) => (text, type, preset) =>
  seat.may(type) && [text, () => seat.open(type, preset)];

function choicePrompt(seat) {
  const { question, default: usual } = seat.table.state.choice;
  const options = optionsOf(seat);
  if (options.length > FEW_OPTIONS) {
    const text = choosableTiles(seat).length > 0 ? `${question} Tap a marked tile.` : question;
    return { text, moves: [["Choose from a list", () => showOptions(seat)]] };
  }
  const move = (option) => {
    const note = deedNote(seat, option);
    const text = note ? `${option.label} (${note})` : option.label;
    return moveOf(seat)(text, "choose", { option: option.id });
  };
  const usualFirst = options.toSorted((a, b) => (b.id === usual) - (a.id === usual));
  return { text: question, moves: usualFirst.map(move) };
}

function auctionPrompt(seat) {
  const { table } = seat;
  const least = seat.examples("place_bid").find(({ amount }) => amount);
  return {
    text: `${table.tile(table.state.auction.tile).name} is up for auction.`,
    moves: [
      formOf(seat)("Bid…", "place_bid"),
      least && moveOf(seat)(`Bid ${money(least.amount)}`, "place_bid", least),
      moveOf(seat)("Pass", "pass_auction"),
    ],
  };
}

function offerPrompt(seat) {
  const offer = seat.table.state.offers.find(({ answerer }) => answerer === seat.id);
  return {
    text: `${seat.table.name(offer.from)} has made you an offer.`,
    moves: [
      ["Review the offer", () => seat.open("accept_trade", { offer: offer.id })],
      moveOf(seat)("Decline", "decline_trade", { offer: offer.id }),
    ],
  };
}

function votePrompt(seat) {
  const vote = seat.table.state.votes.find(({ waiting_for }) => waiting_for.includes(seat.id));
  const cast = (text, approve) => moveOf(seat)(text, "vote", { corp: vote.corp, approve });
  return { text: voteText(seat.table, vote), moves: [cast("Agree", true), cast("Refuse", false)] };
}

/** Returns a sentence on the cash that buying or paying the fine would leave, with any warnings. */
function cashAfterText({ paidMovePreview, id, player, warnings }, doing) {
  const change = paidMovePreview?.changes[id]?.cash;
  if (!change) return "";
  const fresh = paidMovePreview.for_people.warnings.filter((each) => !warnings.includes(each));
  const dangers = fresh.map((warning) => ` Then ${warning}.`);
  return ` ${doing} leaves you ${money(Number((player.cash + change).toFixed(2)))}.${dangers.join("")}`;
}

/** Returns a sentence on what the seat lacks for a move, or else on what the move would leave. */
function affordText(seat, type, doing) {
  const [lack] = shortfallsFor(seat, type);
  if (!lack) return cashAfterText(seat, doing);
  return ` ${lack.ways.length > 0 ? `You are ${money(lack.short)} short.` : lack.text}`;
}

/** Returns the move that opens Raise money, if the seat is short for `type` and can raise any. */
const raiseMove = (seat, type, text = "Raise money") =>
  shortfallsFor(seat, type).some(({ ways }) => ways.length > 0) && [
    text,
    () => seat.raiseMoney(type),
  ];

function doublesText({ table }) {
  const { dice, doubles } = table.state.turn;
  const risk = doubles + 1 === table.options.doubles_to_jail ? " More doubles mean jail." : "";
  return `You rolled doubles (${dice[0]} and ${dice[1]}), so you roll again.${risk}`;
}

function debtPrompt(seat, onward) {
  const { table } = seat;
  const creditors = new Set(table.claimsOn(seat.id).map((c) => nameInSentence(table, c.creditor)));
  const text =
    creditors.size > 0
      ? `You owe ${list(creditors)} more than you have in cash.`
      : "More falls due than there is cash for.";
  const why = ["See why", () => seat.raiseMoney("end_turn")];
  const raise = raiseMove(seat, "end_turn");
  return { text, moves: raise ? [raise, ...onward] : [...onward, why] };
}

function turnPrompt(seat) {
  const [move, form] = [moveOf(seat), formOf(seat)];
  const { table, player } = seat;
  const { for_sale, rolls, doubles, roll_due } = table.state.turn;
  const onward = [move(rolls ? "Roll again" : "Roll", "roll_dice"), move("End turn", "end_turn")];
  const usual = seat.state.default_action;
  if (usual && isCustomAction(usual.type))
    onward.push(move(label(usual.type), usual.type, usual.payload));
  const again = doubles > 0 && roll_due ? doublesText(seat) : "";
  const stop = (seat.state.orders?.auto_roll && STOPS[seat.state.woken_for]) || "";
  if (for_sale) {
    const tile = table.tile(for_sale);
    const buy = seat.chaired().length ? form : move;
    const after = affordText(seat, "buy_property", "Buying") || ` You have ${money(player.cash)}.`;
    const then = seat.may("roll_dice") ? again : "";
    return {
      text: `${tile.name} is for sale at ${money(tile.price)}.${after} ${then}`.trim(),
      moves: [
        buy(`Buy for ${money(tile.price)}`, "buy_property"),
        ...onward,
        move("Auction it", "start_auction"),
        raiseMove(seat, "buy_property"),
      ],
    };
  }
  if (seat.may("roll_dice")) {
    const fine = money(table.options.jail_fine);
    const paying = affordText(seat, "pay_jail_fine", "The fine");
    const jailed = `You are in jail. Doubles or a ${fine} fine would free you.${paying}`;
    return {
      text: player.in_jail ? jailed : (again || "Your roll.") + stop,
      moves: [
        ...onward,
        move(`Pay ${fine} fine`, "pay_jail_fine"),
        move("Use jail card", "use_jail_card"),
        raiseMove(seat, "pay_jail_fine", "Raise the fine") || raiseMove(seat, "end_turn"),
      ],
    };
  }
  if (shortfallsFor(seat, "end_turn").length > 0) return debtPrompt(seat, onward);
  return { text: `Do any business, then end your turn.${stop}`, moves: onward };
}

const PROMPTS = {
  choice_for_you: choicePrompt,
  auction_needs_you: auctionPrompt,
  trade_offer_for_you: offerPrompt,
  vote_for_you: votePrompt,
  your_turn: turnPrompt,
};

/** Returns what the seat is asked now, or null. The seat's state must match the table's. */
export function promptFor(seat) {
  // Its own open offer makes a seat "waiting", yet it may still play on.
  const mayPlayOn = ["roll_dice", "end_turn", "start_auction"].some(seat.may);
  const { status } = seat.state;
  const ask = PROMPTS[status] ?? (status === "waiting_for_others" && mayPlayOn && turnPrompt);
  return ask ? ask(seat) : null;
}
