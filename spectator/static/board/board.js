// The board of any game, drawn from its reference and kept up with its public state.

import { button, h, svg } from "../lib/dom.js";
import { wearLook } from "../lib/themes.js";
import { Motion } from "./animation.js";
import { dividers, floor, junctions, patterns } from "./background.js";
import { Decorations } from "./decorations.js";
import { clamp } from "./geometry.js";
import { loadFont } from "./text-fitting.js";
import { TileView } from "./tile.js";
import { Tokens } from "./tokens.js";
import { Zoom } from "./zoom.js";

const LEAST_READABLE_PX = 9; // below this, names give way to symbols
const ARROWS = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 };

export function createBoard(element, reference, { onTile = () => {} } = {}) {
  const { look } = reference;
  const [, , width, height] = look.view;
  const suited = Object.values(look.frames).map(([, , wide, deep]) =>
    Math.min(wide * 0.19, deep * 0.15),
  );
  const textSize = clamp(Math.min(...suited), 22, 31);
  const fills = patterns();
  const shared = { reference, textSize, hatch: fills.hatch, decorations: new Decorations() };
  const views = new Map(reference.tiles.map((tile) => [tile.id, new TileView(tile, shared)]));
  const tokens = new Tokens(views, textSize * 2.4);
  const motion = new Motion(tokens, views, textSize);
  const crossings = junctions(reference.junctions, views);
  const tiles = svg("g", {}, ...[...views.values()].map((view) => view.element));
  const marks = svg("g", { class: "board-marks" });
  const label = `${reference.name} board. Arrow keys move between tiles; plus and minus zoom.`;
  const drawing = svg("svg", { role: "group", "aria-label": label }, fills.defs);
  drawing.append(floor(look, fills.grid), crossings.under, tiles, dividers(look));
  drawing.append(crossings.over, marks, tokens.element, motion.element);

  const centre = h(".board-centre");
  const stage = h(".board-stage", drawing, centre);
  const zoom = new Zoom(stage, look.view, reframe, () => tokens.pointOf(state?.turn?.seat));
  const resizing = new ResizeObserver(() => reframe(zoom.box));
  let state;

  function reframe(box) {
    const [left, top, across, down] = box;
    const [x, y, wide, high] = look.centre;
    drawing.setAttribute("viewBox", box.join(" "));
    centre.style.left = `${((x - wide / 2 - left) / across) * 100}%`;
    centre.style.top = `${((y - high / 2 - top) / down) * 100}%`;
    centre.style.width = `${(wide / across) * 100}%`;
    centre.style.height = `${(high / down) * 100}%`;
    stage.classList.toggle("is-zoomed", zoom.level > 1);
    stage.classList.toggle("is-far", (stage.clientWidth / across) * textSize < LEAST_READABLE_PX);
  }

  function paint() {
    for (const view of views.values()) {
      view.paint();
      view.show(state, true);
    }
  }

  function highlight(ids) {
    const outlined = ids.map((id) => views.get(id)).filter(Boolean);
    marks.replaceChildren(
      ...outlined.map((view) => svg("g", { transform: view.frame.transform }, view.outline(""))),
    );
  }

  wearLook(look);
  const ready = Promise.all([loadFont(), loadDecorations(look, shared.decorations)]).then(paint);
  paint();
  listen(tiles, views, zoom, onTile);
  element.classList.add("board");
  element.style.setProperty("--board-ratio", width / height);
  const buttons = zoom.commands.map(({ sign, label, run }) =>
    button(sign, run, "", { title: label, "aria-label": label }),
  );
  element.replaceChildren(stage, h(".board-zoom", buttons));
  reframe(zoom.box);
  resizing.observe(stage);

  return {
    centre,
    ready,
    highlight,
    show(next) {
      state = next;
      motion.stop();
      tokens.show(state);
      for (const view of views.values()) view.show(state);
    },
    play: (events, { speed = 1 } = {}) => motion.play(events, speed),
    destroy() {
      motion.stop();
      resizing.disconnect();
      wearLook({});
      element.replaceChildren();
    },
  };
}

/** A game whose folder has gone, or whose script is broken, is drawn with plain tiles. */
async function loadDecorations(look, decorations) {
  for (const url of look.decorations ?? []) {
    try {
      (await import(url)).register(decorations);
    } catch (error) {
      console.warn(`${url} could not be used.`, error);
    }
  }
}

/** The board is one stop for the Tab key; the arrow keys walk its tiles. */
function listen(tiles, views, zoom, onTile) {
  const order = [...views.values()];
  const viewOf = (event) => views.get(event.target.closest("[data-tile]").dataset.tile);
  let stop = order[0];
  const stopAt = (view) => {
    stop.element.setAttribute("tabindex", -1);
    stop = view;
    stop.element.setAttribute("tabindex", 0);
  };
  stopAt(stop);
  tiles.addEventListener("click", (event) => {
    stopAt(viewOf(event));
    onTile(stop.tile.id);
  });
  tiles.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    stopAt(viewOf(event));
    const command = zoom.commands.find(({ keys }) => keys.includes(event.key));
    if (command) command.run();
    else if (event.key === "Enter" || event.key === " ") onTile(stop.tile.id);
    else if (event.key in ARROWS) {
      stopAt(order.at((order.indexOf(stop) + ARROWS[event.key]) % order.length));
      stop.element.focus({ preventScroll: true });
    } else return;
    event.preventDefault();
    zoom.reveal(stop.frame);
  });
}
