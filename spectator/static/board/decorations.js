// The icons of the standard tiles and buildings, and the registry to which a game's decorations.js
// adds its own. That interface is public: see docs/authoring.md.

/** Holds how to paint each kind of tile and building, starting with the standard ones. */
export class Decorations {
  tiles = new Map();
  buildings = new Map();

  constructor() {
    register(this);
  }

  /** Registers `paint(face, tile)` to run for each tile of a kind. */
  tile(kind, paint) {
    this.tiles.set(kind, paint);
  }

  /** Registers a building's shape: an SVG path to fill, within 24 by 24. */
  building(name, path) {
    this.buildings.set(name, path);
  }
}

export const PLAIN_BUILDING = "M3 22V7L12 2L21 7V22Z";
export const CARDS = "M8 3H20V18H8ZM5 7H4V21H15M12 8H16M12 12H16";

const ICONS = {
  railroad:
    "M8 3H16Q19 3 19 6V14Q19 17 16 17H8Q5 17 5 14V6Q5 3 8 3ZM5 10H19M12 3V10M8.5 13.5h.1" +
    "M15.5 13.5h.1M8.5 17L6 21M15.5 17L18 21",
  utility: "M13.5 2L5 13.5H11.5L10.5 22L19 10.5H12.5Z",
  chance: "M7.5 8Q7.5 3.5 12 3.5T16.5 7.5Q16.5 10 14 11.5T12 15.5M12 20h.1",
  community_chest: "M3 20V10Q3 5 8 5H16Q21 5 21 10V20ZM3 12H10M14 12H21M10 10H14V15H10Z",
  jail: "M3 4H21M3 20H21M5.5 4V20M10 4V20M14 4V20M18.5 4V20",
  go_to_jail: "M12 3L19 10L15 14L8 7ZM11.5 10.5L3 19M13 21H22M15 18H20",
  free_parking: "M4 9H17V15Q17 20 12 20H9Q4 20 4 15ZM17 11H19A2.5 2.5 0 0 1 19 16H17M8 3V6M13 3V6",
};

function register(decorations) {
  for (const [kind, path] of Object.entries(ICONS)) {
    decorations.tile(kind, (face) => face.icon(path));
  }
  decorations.tile("go", (face, tile) => {
    face.icon("M2 19L9 11L13 15L22 5M16 5H22V11");
    const salary = face.options.salary ?? tile.amounts?.[0];
    if (salary) face.caption(`Collect ${face.money(salary)}`);
  });
  decorations.tile("tax", (face, tile) => {
    face.icon("M5 2H19V22L15.5 20L12 22L8.5 20L5 22ZM9 15L15 7M9.3 8h.1M14.7 14h.1");
    const ways = [tile.amounts && face.money(tile.amounts[0]), tile.percent && `${tile.percent}%`];
    face.caption(`Pay ${ways.filter(Boolean).join(" or ")}`);
  });
  decorations.building("house", "M3 21V11L12 3L21 11V21Z");
  decorations.building("hotel", "M0 22V9H5V2H19V9H24V22H15V15H9V22Z");
}
