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

// The events whose sentence is about a party other than their `party` or `seat`.
const SUBJECTS = {
  offered: (event) => event.from,
  traded: (event) => event.from,
  owes: (event) => event.debtor,
  paid: ({ payer, payee }) => (payer === "bank" ? payee : payer),
};

/** Returns the id of the party that an event's sentence is about, if there is one. */
const subjectOf = (event) => SUBJECTS[event.type]?.(event) ?? event.party ?? event.seat;

/** Returns a step's lines as {key, version, kind, seat, subject, text}. "turn" is a heading. */
export function logLinesOf(step) {
  const { version } = step;
  const lines = step.events.flatMap((event, at) => {
    const line = {
      key: `${version}.${at}`,
      version,
      type: event.type,
      seat: event.seat,
      subject: subjectOf(event),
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

/** Returns the line for a notice of what the host did. */
export function noticeLine({ version, time, text }) {
  return { key: `${time} ${text}`, version, kind: "news", text };
}

/**
 * Groups lines into turns, each its heading with its `lines`, and leaves out those with none. The
 * first turn has no heading of its own: it takes one from the state at the `start`, if given.
 */
export function inTurns(lines, start) {
  const opening = start && { version: 0, seat: start.turn.seat, round: start.round };
  const turns = [{ key: "earlier", lines: [], ...opening }];
  for (const line of lines) {
    if (line.kind === "turn") turns.push({ ...line, lines: [] });
    else turns.at(-1).lines.push(line);
  }
  return turns.filter((turn) => turn.lines.length > 0);
}

/** Returns a line's text without its subject, if that is the `player` whom a heading has named. */
export function withoutSubject({ subject, text }, player) {
  const opening = `${player?.name} `;
  // A game's own event may have a seat and still be worded from another angle.
  const named = player && subject === player.id && text.startsWith(opening);
  return named ? capitalize(text.slice(opening.length)) : text;
}

/** Returns whether a line is table talk or an agent's note. */
export const isRemark = ({ kind }) => kind === "said" || kind === "thought";
