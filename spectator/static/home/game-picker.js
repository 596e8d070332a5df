// The fields that the forms for a new room and a new tournament share.

import { h } from "../lib/dom.js";
import { refreshDialog } from "../widgets/dialog.js";
import { selectField } from "../widgets/fields.js";
import { changedOptions, optionFields } from "../widgets/option-fields.js";

export const TABLE_SIZES = [2, 3, 4, 5, 6, 7, 8].map((value) => ({
  value,
  text: `${value} players`,
}));

/**
 * Returns `field()` to choose a game, `options()` to set its options, and `read(data)` for both.
 * `specsOf(game)` gives the options' specifications.
 */
export function gamePicker({ games, default: first }, specsOf) {
  let game = games.find(({ id }) => id === first);
  const specs = () => specsOf(game);
  const onchange = (event) => {
    game = games.find(({ id }) => id === event.target.value);
    refreshDialog();
  };
  const names = games.map(({ id, name }) => ({ value: id, text: name }));
  return {
    field: () => selectField("game", "Game", names, { value: first, hint: game.blurb, onchange }),
    options: () => h("details", h("summary", "Options"), h(".stack", optionFields(specs()))),
    read: (data) => ({ game: game.id, options: changedOptions(specs(), data) }),
  };
}
