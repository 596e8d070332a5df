// Shortens the tiles' names to four capitals, for a board too small to show the whole of them.

import { groupBy } from "../lib/collections.js";

const start = (word, letters) => [...word].slice(0, letters).join("");

/** Returns a name's short forms, the plainest first. */
function shortForms(name) {
  const words = name.toUpperCase().split(" ");
  const at = words.findIndex((word) => word.length > 2 && !/^(THE|\w+\.)$/.test(word));
  const [first, second = [...first].slice(3).join("")] = words.slice(Math.max(0, at));
  return [4, 1, 2, 3].map((letters) => start(first, letters) + start(second, 4 - letters));
}

/** Gives each tile the plainest of its short forms that is not taken and is its alone. */
function nameApart(tiles, names) {
  const isFree = (name) => ![...names.values()].includes(name);
  const unnamed = () => tiles.filter(({ id }) => !names.has(id));
  for (const form of [0, 1, 2, 3]) {
    for (const [name, alike] of groupBy(unnamed(), (tile) => shortForms(tile.name)[form])) {
      if (alike.length === 1 && isFree(name)) names.set(alike[0].id, name);
    }
  }
  for (const tile of unnamed()) {
    const numbered = (number) => start(shortForms(tile.name)[0], 3) + number;
    let number = 1;
    while (!isFree(numbered(number))) number++;
    names.set(tile.id, numbered(number));
  }
}

/** Returns a Map from each tile's id to a short name that no other tile has. */
export function shortNames(tiles) {
  const names = new Map();
  // Streets come first, since most other tiles show an icon instead.
  nameApart(
    tiles.filter(({ kind }) => kind === "street"),
    names,
  );
  nameApart(tiles, names);
  return names;
}
