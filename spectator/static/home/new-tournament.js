// The dialog that creates a tournament.

import { get } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { postOnce } from "../lib/unanswered.js";
import {
  cardsField,
  checkField,
  countField,
  group,
  selectField,
  stepper,
  textField,
} from "../widgets/fields.js";
import { numeric } from "../widgets/option-fields.js";
import { formDialog } from "../widgets/request-form.js";
import { gamePicker, TABLE_SIZES } from "./game-picker.js";

/** Returns a game's options with the values and the range that they have in a tournament. */
function tournamentSpecs({ options, tournament_options }, limits) {
  const description = `The richest wins after this many rounds: 1 to ${limits.round_limit}.`;
  return options.map((spec) => ({
    ...spec,
    default: tournament_options[spec.name] ?? spec.default,
    ...(spec.name === "round_limit" && { description }),
  }));
}

export async function newTournament() {
  const [catalog, { bots }, { formats, limits }] = await Promise.all([
    get("/api/games"),
    get("/api/bots"),
    get("/api/tournaments"),
  ]);
  const formatCards = formats.map((each) => ({
    value: each.name,
    text: each.label,
    detail: each.description,
  }));
  const picker = gamePicker(catalog, (game) => tournamentSpecs(game, limits));
  const entrantRow = ({ name, blurb, is_llm }) =>
    h(
      ".row",
      h("span", h("strong", name), is_llm && " (language model)", h("small.hint", blurb)),
      stepper(`entrants:${name}`, name, limits.entrants),
    );
  const fields = () => [
    h(
      ".columns",
      textField("name", "Name", { required: true, value: "Tournament" }),
      picker.field(),
    ),
    group("Entrants", h(".rows", bots.map(entrantRow))),
    textField("remotes", "Remote agents", {
      hint: "Names, with commas between. You invite each on the tournament's page.",
    }),
    cardsField("format", "Format", formatCards),
    h("small.hint", "A leaderboard grows as you edit its file, so only the command line runs one."),
    h(
      ".columns",
      countField("deals", "Deals", {
        required: true,
        value: 10,
        hint: "A deal is one set of dice, played from every seat.",
      }),
      selectField("table_size", "Table size", TABLE_SIZES, { value: 4 }),
    ),
    checkField("paced", "Slow enough to watch", { hint: "One roll a second." }),
    checkField("show_notes", "Show agents' notes to watchers", {
      hint: "For a stream. Anyone with the link can then read them, an entrant's owner too.",
    }),
    picker.options(),
  ];
  const create = async (data) => {
    const copies = ({ name }) => Array(Number(data.get(`entrants:${name}`))).fill(name);
    const remotes = data
      .get("remotes")
      .split(/[,;，、]/)
      .map((name) => name.trim())
      .filter(Boolean);
    const { game, options } = picker.read(data);
    const tournament = await postOnce("/api/tournaments", {
      name: data.get("name"),
      entrants: [...bots.flatMap(copies), ...remotes.map((name) => ({ player: "remote", name }))],
      format: data.get("format"),
      deals: numeric(data.get("deals")),
      table_size: Number(data.get("table_size")),
      pace: data.has("paced") ? 1 : 0,
      game,
      options: data.has("show_notes") ? { ...options, show_notes: true } : options,
    });
    location.assign(`/tournaments/${tournament.id}`);
  };
  formDialog("New tournament", fields, "Start tournament", create, { wide: true });
}
