// Draws the SVG board of any game from its reference, and keeps it in step with the public state.

import { button, h, svg } from "../lib/dom.js";
import { applyGameLook } from "../lib/themes.js";
import { EventAnimator } from "./animation.js";
import { background, dividers, junctions, patterns } from "./background.js";
import { Decorations } from "./decorations.js";
import { clamp } from "./geometry.js";
import { shortNames } from "./short-names.js";
import { loadFont } from "./text-fitting.js";
import { TileView } from "./tile.js";
import { Tokens } from "./tokens.js";
import { Zoom } from "./zoom.js";

const LEAST_READABLE_PX = 9; // below this, names give way to abbreviations
const ARROWS = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 };

/**
 * Draws a board inside `element`. `onTile(id)` is called when a tile is pressed. The result has
 * `show(state)`, `play(events, {speed})` to animate a step, `highlight(tileIds)`,
 * `mark(tileIds)` for those that can be chosen, `destroy()`, `centre` (an element over the board's
 * middle) and `ready` (resolves once fonts and decorations have loaded).
 */
export function createBoard(element, reference, { onTile = () => {} } = {}) {
  const { look } = reference;
  const [, , width, height] = look.view;
  const fittingSizes = Object.values(look.frames).map(([, , wide, deep]) =>
    Math.min(wide * 0.19, deep * 0.15),
  );
  const textSize = clamp(Math.min(...fittingSizes), 22, 31);
  const fills = patterns();
  const shared = {
    reference,
    textSize,
    hatch: fills.hatch,
    decorations: new Decorations(),
    shortNames: shortNames(reference.tiles),
  };
  const views = new Map(reference.tiles.map((tile) => [tile.id, new TileView(tile, shared)]));
  const tokens = new Tokens(views, textSize * 2.4);
  const animator = new EventAnimator(tokens, views, textSize);
  const crossings = junctions(reference.junctions, views);
  const tiles = svg("g", {}, ...[...views.values()].map((view) => view.element));
  const highlights = svg("g", { class: "board-highlights" });
  const marks = svg("g", { class: "board-marks" });
  const label = `${reference.name} board. Arrow keys move between tiles; plus and minus zoom.`;
  const drawing = svg("svg", { role: "group", "aria-label": label }, fills.defs);
  drawing.append(background(look, fills.grid), crossings.under, tiles, dividers(look));
  drawing.append(crossings.over, marks, highlights, tokens.element, animator.element);

  const centre = h(".board-centre");
  const viewport = h(".board-viewport", drawing, centre);
  const zoom = new Zoom(viewport, look.view, setViewBox, () => tokens.pointOf(state?.turn?.seat));
  const resizing = new ResizeObserver(() => setViewBox(zoom.box));
  let state;
  let marked = "";

  function setViewBox(box) {
    const [left, top, across, down] = box;
    const [x, y, wide, high] = look.centre;
    drawing.setAttribute("viewBox", box.join(" "));
    centre.style.left = `${((x - wide / 2 - left) / across) * 100}%`;
    centre.style.top = `${((y - high / 2 - top) / down) * 100}%`;
    centre.style.width = `${(wide / across) * 100}%`;
    centre.style.height = `${(high / down) * 100}%`;
    viewport.classList.toggle("is-zoomed", zoom.level > 1);
    viewport.classList.toggle(
      "is-small",
      (viewport.clientWidth / across) * textSize < LEAST_READABLE_PX,
    );
  }

  function paint() {
    for (const view of views.values()) {
      view.paint();
      view.show(state, true);
    }
  }

  function outline(layer, ids) {
    const outlined = ids.map((id) => views.get(id)).filter(Boolean);
    layer.replaceChildren(
      ...outlined.map((view) => svg("g", { transform: view.frame.transform }, view.outline(""))),
    );
  }

  function mark(ids) {
    if (String(ids) === marked) return;
    marked = String(ids);
    outline(marks, ids);
    viewport.classList.toggle("is-choosing", ids.length > 0);
    for (const [id, view] of views) view.element.classList.toggle("is-choosable", ids.includes(id));
  }

  applyGameLook(look);
  const ready = Promise.all([loadFont(), loadDecorations(look, shared.decorations)]).then(paint);
  paint();
  handleTileInput(tiles, views, zoom, onTile);
  element.classList.add("board");
  element.style.setProperty("--board-ratio", width / height);
  const buttons = zoom.commands.map(({ sign, label, run }) =>
    button(sign, run, "", { title: label, "aria-label": label }),
  );
  element.replaceChildren(viewport, h(".board-zoom", buttons));
  setViewBox(zoom.box);
  resizing.observe(viewport);

  return {
    centre,
    ready,
    highlight: (ids) => outline(highlights, ids),
    mark,
    show(next) {
      state = next;
      animator.stop();
      tokens.show(state);
      for (const view of views.values()) view.show(state);
    },
    play: (events, { speed = 1 } = {}) => animator.play(events, speed),
    destroy() {
      animator.stop();
      resizing.disconnect();
      applyGameLook({});
      element.replaceChildren();
    },
  };
}

/** Runs the game's decorations.js files. If one is gone or broken, its tiles stay plain. */
async function loadDecorations(look, decorations) {
  for (const url of look.decorations ?? []) {
    try {
      (await import(url)).register(decorations);
    } catch (error) {
      console.warn(`${url} could not be used.`, error);
    }
  }
}

/** Handles clicks and keys on tiles. The board is one Tab stop; arrow keys walk its tiles. */
function handleTileInput(tiles, views, zoom, onTile) {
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
