// Works out what to ask a seated player, and which moves to offer as buttons.

import { label, money } from "../../lib/format.js";
import { voteText } from "../../table/wording.js";
import { isCustomAction } from "../forms/catalog.js";

const FEW_OPTIONS = 4;

// A prompt is {text, moves}; a move is [text, run], and the first is the obvious one.

const moveOf = (seat) => (text, type, payload) =>
  seat.may(type) && [text, () => seat.play(type, payload)];

const formOf = (seat) => (text, type, preset) =>
  seat.may(type) && [text, () => seat.open(type, preset)];

function choicePrompt(seat) {
  const { question, options, default: usual } = seat.table.state.choice;
  if (options.length > FEW_OPTIONS) {
    const tiles = options.some(({ id }) => seat.table.tile(id));
    const text = tiles ? `${question} You can also tap a tile.` : question;
    return { text, moves: [formOf(seat)("Choose…", "choose")] };
  }
  const usualFirst = options.toSorted((a, b) => (b.id === usual) - (a.id === usual));
  const moves = usualFirst.map(({ id, label }) => moveOf(seat)(label, "choose", { option: id }));
  return { text: question, moves };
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

function turnPrompt(seat) {
  const [move, form] = [moveOf(seat), formOf(seat)];
  const { table, player } = seat;
  const { for_sale, rolls } = table.state.turn;
  const onward = [move(rolls ? "Roll again" : "Roll", "roll_dice"), move("End turn", "end_turn")];
  const usual = seat.state.default_action;
  if (usual && isCustomAction(usual.type))
    onward.push(move(label(usual.type), usual.type, usual.payload));
  if (for_sale) {
    const tile = table.tile(for_sale);
    const buy = seat.chaired().length ? form : move;
    const after = cashAfterText(seat, "Buying") || ` You have ${money(player.cash)}.`;
    return {
      text: `${tile.name} is for sale at ${money(tile.price)}.${after}`,
      moves: [
        buy(`Buy for ${money(tile.price)}`, "buy_property"),
        ...onward,
        move("Auction it", "start_auction"),
      ],
    };
  }
  if (seat.may("roll_dice")) {
    return {
      text: player.in_jail
        ? `You are in jail. Doubles would free you.${cashAfterText(seat, "The fine")}`
        : "Your roll.",
      moves: [
        ...onward,
        move(`Pay ${money(table.options.jail_fine)} fine`, "pay_jail_fine"),
        move("Use jail card", "use_jail_card"),
      ],
    };
  }
  if (table.claimsOn(seat.id).length > 0) {
    const raise = ["Raise money", () => seat.raiseMoney("end_turn")];
    return { text: "You owe more than you have in cash.", moves: [raise, ...onward] };
  }
  return { text: "Do any business, or pass the dice.", moves: onward };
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
