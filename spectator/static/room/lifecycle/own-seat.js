// Tells the viewer what has become of their seat: lost, or handed to a bot.

import { h } from "../../lib/dom.js";

const LOST = {
  left: "You have left this room, and are watching. To play after all, join again with its code.",
  removed:
    "The host removed you from this room, so you are watching. To play, ask them for the code.",
  replaced:
    "The host gave your seat to another device, so this one is watching. " +
    "If that was not you, ask for the seat back.",
};

/** Returns the name of the bot that the viewer's seat has been handed to, if it has been. */
export const standInOf = ({ seats, you }) => seats.find(({ id }) => id === you.seat)?.stand_in;

export function ownSeatNews(room) {
  const bot = standInOf(room);
  const how = room.you.host ? "Hand it back under Room." : "Ask the host to hand it back.";
  const text = bot ? `The bot ${bot} is playing your seat. ${how}` : LOST[room.you.lost];
  return text && h("p.warning", { key: "own-seat", role: "status" }, text);
}
