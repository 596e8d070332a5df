// Words and sentences about the game that more than one panel uses.

import { list } from "../lib/format.js";

export const POLICIES = {
  reinvest: { text: "Reinvest", detail: "Rent goes into the treasury." },
  payout: { text: "Pay out", detail: "Rent goes straight to the holders." },
};

const ENDINGS = {
  last_standing: "Everyone else went bankrupt.",
  round_limit: "The last round was played. Highest net worth wins.",
  host: "The host ended the game. Highest net worth wins.",
};

export const endingText = (reason) => ENDINGS[reason] ?? "The game's own goal was reached.";

export const STATUSES = { waiting: "Waiting", playing: "Live", paused: "Paused", ended: "Ended" };

export function winnerText(table) {
  const names = table.winners().map(({ name }) => name);
  return names.length > 1 ? `${list(names)} share the win` : `${names[0]} wins`;
}

export const voteText = (table, vote) =>
  `${table.name(vote.by)} proposes a new rent policy for ${vote.corp}. ${POLICIES[vote.policy].detail}`;

/** Returns a party's name for the middle of a sentence, where the bank and the pool take "the". */
export const nameInSentence = (table, id) => (table.party(id) ? table.name(id) : `the ${id}`);
