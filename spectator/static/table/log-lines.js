// Turns steps into the lines of the log, which the feed and the board's centre both show.

import { capitalize } from "../lib/format.js";

// Events that change who is winning, set apart from the routine.
const IMPORTANT_EVENTS = new Set([
  "bankrupt",
  "traded",
  "ipo",
  "bought",
  "built",
  "loan_taken",
  "game_ended",
]);

/** Returns a step's lines as {key, version, kind, seat, text}. Kind "turn" opens a new turn. */
export function logLinesOf(step) {
  const { version } = step;
  const lines = step.events.flatMap((event, at) => {
    const line = {
      key: `${version}.${at}`,
      version,
      type: event.type,
      seat: event.seat,
      text: event.text,
    };
    if (event.type === "turn_started") return { ...line, kind: "turn", round: event.round };
    if (event.type === "said")
      return { ...line, kind: "said", text: step.payload?.text ?? event.text };
    return event.text ? { ...line, kind: IMPORTANT_EVENTS.has(event.type) ? "news" : "plain" } : [];
  });
  const thought = { key: `${version}`, version, kind: "thought", seat: step.seat, text: step.note };
  return step.note ? [thought, ...lines] : lines;
}

/** Returns a line without its subject, for use under a heading that has just named them. */
export function withoutSubject(text, name) {
  if (!text.startsWith(`${name} `)) return text;
  const rest = text.slice(name.length + 1);
  // "Ada 2 paid Ada" begins with Ada's name too, but what follows her name is a verb.
  return /^[a-z]{3,}\b/.test(rest) ? capitalize(rest) : text;
}

/** Returns whether a line is table talk or an agent's note. */
export const isRemark = ({ kind }) => kind === "said" || kind === "thought";
