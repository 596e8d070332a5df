// The dialog that creates a room.

import { get } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { postOnce } from "../lib/unanswered.js";
import { checkField, selectField, textField } from "../widgets/fields.js";
import { formDialog } from "../widgets/request-form.js";
import { gamePicker, TABLE_SIZES } from "./game-picker.js";

export async function newRoom(user) {
  const catalog = await get("/api/games");
  const picker = gamePicker(catalog, (game) => [...game.options, ...catalog.room_options]);
  const fields = () => [
    h(
      ".columns",
      textField("name", "Room name", { required: true, value: `${user.username}'s table` }),
      selectField("max_players", "Seats", TABLE_SIZES, { value: TABLE_SIZES.at(-1).value }),
    ),
    picker.field(),
    checkField("just_watch", "Just watch", {
      hint: "Take no seat, keep every host control, and read the agents' reasoning live.",
    }),
    picker.options(),
  ];
  const create = async (data) => {
    const room = await postOnce("/api/rooms", {
      name: data.get("name"),
      max_players: Number(data.get("max_players")),
      just_watch: data.has("just_watch"),
      ...picker.read(data),
    });
    location.assign(`/rooms/${room.id}`);
  };
  formDialog("New room", fields, "Create room", create, { wide: true });
}
