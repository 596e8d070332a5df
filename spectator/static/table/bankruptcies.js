// What is known of how a bankrupt player went out.

import { list, money } from "../lib/format.js";
import { nameInSentence } from "./wording.js";

const ORDINALS = ["first", "second", "third", "fourth", "fifth", "sixth", "seventh"];

/** Returns the state's record of it. A game from release 1 has none, but may have the event. */
function bankruptcyOf(table, id) {
  const events = () => table.falls ?? table.steps.flatMap((step) => step.events);
  return (
    table.state.bankruptcies?.[id] ??
    events().find(({ type, seat }) => type === "bankrupt" && seat === id) ??
    {}
  );
}

/** Returns a line such as "Out in round 7, owing $120 to Ada". */
export function bankruptcyText(table, player) {
  const { cause, round, debts = [] } = bankruptcyOf(table, player.id);
  const when = round ? `in round ${round}` : ORDINALS[player.fell - 1];
  const owed = debts.map(
    ({ amount, creditor }) => `${money(amount)} to ${nameInSentence(table, creditor)}`,
  );
  const opening = `${cause === "resigned" ? "Resigned" : "Went out"} ${when}`;
  return owed.length > 0 ? `${opening}, owing ${list(owed)}` : opening;
}

/** Returns what else is known, or is not, as sentences. */
export function bankruptcyDetails(table, player) {
  const { cause, heir, debts } = bankruptcyOf(table, player.id);
  return [
    cause === "loan" && "A loan fell due and could not be repaid.",
    heir && `The estate went to ${nameInSentence(table, heir)}.`,
    !debts && "What they owed was not recorded.",
  ].filter(Boolean);
}
