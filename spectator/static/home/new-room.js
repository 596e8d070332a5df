// The forms that create a room and a tournament.

import { get, post } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { refreshSheet } from "../widgets/dialog.js";
import {
  cardsField,
  checkField,
  countField,
  group,
  selectField,
  stepper,
  textField,
} from "../widgets/fields.js";
import { changedOptions, optionFields } from "../widgets/option-fields.js";
import { formSheet } from "../widgets/request-form.js";

const sizes = [2, 3, 4, 5, 6, 7, 8].map((value) => ({ value, text: `${value} players` }));

/** The choice of game, and the options of whichever is chosen. */
function gamePicker({ games, default: first }, extraSpecs = []) {
  let game = games.find(({ id }) => id === first);
  const specs = () => [...game.options, ...extraSpecs];
  const onchange = (event) => {
    game = games.find(({ id }) => id === event.target.value);
    refreshSheet();
  };
  const names = games.map(({ id, name }) => ({ value: id, text: name }));
  return {
    field: () => selectField("game", "Game", names, { value: first, hint: game.blurb, onchange }),
    options: () =>
      h("details", h("summary", "Options"), h(".stack", { key: game.id }, optionFields(specs()))),
    read: (data) => ({ game: game.id, options: changedOptions(specs(), data) }),
  };
}

export async function newRoom(user) {
  const catalog = await get("/api/games");
  const picker = gamePicker(catalog, catalog.room_options);
  const fields = () => [
    h(
      ".pair",
      textField("name", "Room name", { required: true, value: `${user.username}'s table` }),
      selectField("max_players", "Seats", sizes, { value: sizes.at(-1).value }),
    ),
    picker.field(),
    checkField("just_watch", "Just watch", {
      hint: "Take no seat, keep every host control, and read the agents' reasoning live.",
    }),
    picker.options(),
  ];
  const create = async (data) => {
    const room = await post("/api/rooms", {
      name: data.get("name"),
      max_players: Number(data.get("max_players")),
      just_watch: data.has("just_watch"),
      ...picker.read(data),
    });
    location.assign(`/rooms/${room.id}`);
  };
  formSheet("New room", fields, "Create room", create, { wide: true });
}

const FORMATS = [
  { value: "league", text: "League", detail: "Everyone meets everyone about equally." },
  { value: "knockout", text: "Knockout", detail: "The better half of each table goes on." },
];

export async function newTournament() {
  const [catalog, { bots }] = await Promise.all([get("/api/games"), get("/api/bots")]);
  const picker = gamePicker(catalog);
  const entrantRow = ({ name, blurb, is_llm }) =>
    h(
      ".row",
      h("span", h("strong", name), is_llm && " (language model)", h("small.hint", blurb)),
      stepper(`entrant:${name}`, name),
    );
  const fields = () => [
    h(".pair", textField("name", "Name", { required: true, value: "Tournament" }), picker.field()),
    group("Entrants", h(".rows", bots.map(entrantRow))),
    cardsField("format", "Format", FORMATS),
    h(
      ".pair",
      countField("deals", "Deals", {
        required: true,
        value: 10,
        hint: "A deal is one set of dice, played from every seat.",
      }),
      selectField("table_size", "Table size", sizes, { value: 4 }),
    ),
    checkField("paced", "Slow enough to watch", { hint: "One roll a second." }),
    picker.options(),
  ];
  const create = async (data) => {
    const copies = ({ name }) => Array(Number(data.get(`entrant:${name}`))).fill(name);
    const tournament = await post("/api/tournaments", {
      name: data.get("name"),
      entrants: bots.flatMap(copies),
      format: data.get("format"),
      deals: Number(data.get("deals")),
      table_size: Number(data.get("table_size")),
      pace: data.has("paced") ? 1 : 0,
      ...picker.read(data),
    });
    location.assign(`/tournaments/${tournament.id}`);
  };
  formSheet("New tournament", fields, "Start tournament", create, { wide: true });
}
