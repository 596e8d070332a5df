// Draws what lies around the tiles: the background, paths between tiles, dividers and junctions.

import { svg } from "../lib/dom.js";
import { scaled } from "./geometry.js";

const CROSSING = "M8 19V5M4.5 8.5L8 5L11.5 8.5M16 5V19M12.5 15.5L16 19L19.5 15.5";

let boardCount = 0;

/** Creates one board's hatch and grid fills, with ids that no other board on the page has. */
export function patterns() {
  boardCount += 1;
  const pattern = (name, size, d) =>
    svg(
      "pattern",
      {
        id: `board-${name}-${boardCount}`,
        width: size,
        height: size,
        patternUnits: "userSpaceOnUse",
      },
      svg("path", { d, class: `board-${name}` }),
    );
  const hatch = pattern("hatch", 14, "M-1 1L1-1M0 14L14 0M13 15L15 13");
  const grid = pattern("grid", 50, "M0 0H50M0 0V50");
  return {
    defs: svg("defs", {}, hatch, grid),
    hatch: `url(#${hatch.id})`,
    grid: `url(#${grid.id})`,
  };
}

/** Draws everything under the tiles: the surface, the centre picture and the paths. */
export function background(look, grid) {
  const [x, y, width, height] = look.view;
  const area = { x, y, width, height, rx: look.layout.startsWith("ring") ? "50%" : 14 };
  const group = svg("g", { "aria-hidden": "true" });
  group.append(
    svg("rect", { ...area, class: "board-background" }),
    svg("rect", { ...area, fill: grid }),
  );
  if (look.art?.centre) {
    const [cx, cy, across, down] = look.centre;
    const box = { x: cx - across / 2, y: cy - down / 2, width: across, height: down };
    group.append(svg("image", { href: look.art.centre, ...box }));
  }
  group.append(...(look.links ?? []).map(link));
  return group;
}

/** Draws heavy lines between tracks that touch, so that each reads as one. */
export function dividers(look) {
  const rectangles = (look.dividers ?? []).map(([x, y, width, height]) =>
    svg("rect", { x: x - width / 2, y: y - height / 2, width, height }),
  );
  return svg("g", { class: "board-dividers" }, rectangles);
}

function link([x1, y1, x2, y2]) {
  const along = (part) => `${x1 + (x2 - x1) * part} ${y1 + (y2 - y1) * part}`;
  const heading = (Math.atan2(y2 - y1, x2 - x1) * 180) / Math.PI;
  const transform = `translate(${along(0.5)}) rotate(${heading})`;
  return svg(
    "g",
    { class: "board-link" },
    svg("line", { x1, y1, x2, y2 }),
    svg("path", { d: "M-11-10L11 0L-11 10Z", transform }),
  );
}

/** Draws a sign between the two halves of each junction, joined to both if they are apart. */
export function junctions(pairs, views) {
  const [under, over] = [svg("g"), svg("g", { "aria-hidden": "true" })];
  for (const pair of pairs) {
    const [a, b] = pair.map((id) => views.get(id).frame);
    const ends = { x1: a.x, y1: a.y, x2: b.x, y2: b.y };
    const arrows = svg("path", { d: CROSSING });
    const transform = `translate(${(a.x + b.x) / 2} ${(a.y + b.y) / 2}) rotate(${a.angle})`;
    under.append(svg("g", { class: "board-link" }, svg("line", ends)));
    for (const side of [-1, 1]) {
      const x = side * (Math.min(a.width, b.width) / 2);
      const sign = [svg("circle", { cx: x, r: 13 }), scaled(x, 0, 20, arrows.cloneNode())];
      over.append(svg("g", { class: "board-junction", transform }, ...sign));
    }
  }
  return { under, over };
}
