// The colour of each group of deeds.

const GROUPS = {
  brown: "#96603d",
  light_blue: "#9fd8f5",
  pink: "#e0559f",
  orange: "#f58f29",
  red: "#e23b3b",
  yellow: "#f5d738",
  green: "#25a05a",
  dark_blue: "#2f5fd8",
  railroad: "var(--tile-line)",
  utility: "var(--tile-line)",
};

/** Returns the game's own colour for a group, or the usual one, or else a generated hue. */
export function groupColour(reference, group) {
  for (const colours of [reference.look?.colours ?? {}, GROUPS]) {
    if (Object.hasOwn(colours, group)) return colours[group];
  }
  const groups = [...new Set(reference.tiles.map((tile) => tile.group))];
  return `hsl(${Math.round(groups.indexOf(group) * 137.5) % 360} 62% 55%)`;
}
