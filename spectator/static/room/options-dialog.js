// The dialog in which the host changes a room's options.

import { get, patch } from "../lib/api.js";
import { changedOptions, optionFields } from "../widgets/option-fields.js";
import { formDialog } from "../widgets/request-form.js";

/**
 * Opens the dialog: with every option before the start, and in play those that may still change.
 */
export async function editOptions(room, api) {
  const { games, room_options } = await get("/api/games");
  const ofGame = games.find(({ id }) => id === room.game)?.options ?? [];
  const waiting = room.status === "waiting";
  const beforeStart = room.from ? room_options : [...ofGame, ...room_options]; // its rules are set
  const specs = waiting ? beforeStart : room_options.filter((spec) => spec.live);
  const save = (data) => patch(api, { options: changedOptions(specs, data, room.options) });
  formDialog("Options", () => optionFields(specs, room.options), "Save", save, { wide: waiting });
}
