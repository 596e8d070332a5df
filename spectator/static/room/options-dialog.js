// A room's options, before the start and during play.

import { get, patch } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { label, money } from "../lib/format.js";
import { changedOptions, optionFields } from "../widgets/option-fields.js";
import { formSheet } from "../widgets/request-form.js";

export async function editOptions(room, api) {
  const { games, room_options } = await get("/api/games");
  const ofGame = games.find(({ id }) => id === room.game)?.options ?? [];
  const waiting = room.status === "waiting";
  const specs = waiting ? [...ofGame, ...room_options] : room_options.filter((spec) => spec.live);
  const save = (data) => patch(api, { options: changedOptions(specs, data, room.options) });
  formSheet("Options", () => optionFields(specs, room.options), "Save", save, { wide: waiting });
}

/** The options that shape a game most, for everyone in the waiting room. */
export function optionSummary({ options }) {
  const rates = Object.entries(options.loan_rates ?? {}).map(([n, rate]) => `${rate}% for ${n}`);
  const facts = [
    ["Starting cash", money(options.starting_cash)],
    ["Rounds", options.round_limit || "No limit"],
    ["Loans", options.loans ? `${rates.join(", ")} turns` : "Off"],
    ["Corporations", options.corporations ? "On" : "Off"],
    ["Auctions", label(options.auctions)],
    ["Decision clock", options.decision_seconds ? `${options.decision_seconds} seconds` : "Off"],
  ];
  return h(
    "dl.rows",
    facts.map(([name, value]) => h(".spread", h("dt.muted", name), h("dd", value))),
  );
}
