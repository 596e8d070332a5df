// The replay's control panel and keys: play, step, speed, key moments, the chart and the slider.

import { button, h, svg } from "../lib/dom.js";
import { count } from "../lib/format.js";
import { KINDS, momentLegend, momentMarks } from "./key-moments.js";

const SPEEDS = [0.5, 1, 2, 4, 16];
const ICONS = {
  "First move": "M4 4h2v12H4zM16 4v12l-9-6z",
  "Previous move": "M13 3l1.5 1.5L9 10l5.5 5.5L13 17l-7-7z",
  Play: "M6 3v14l11-7z",
  Pause: "M5 4h4v12H5zM11 4h4v12h-4z",
  "Next move": "M7 3L5.5 4.5 11 10l-5.5 5.5L7 17l7-7z",
  "Last move": "M14 4h2v12h-2zM4 4v12l9-6z",
};

const icon = (name) =>
  svg("svg", { viewBox: "0 0 20 20", "aria-hidden": "true" }, svg("path", { d: ICONS[name] }));

const iconButton = (name, run, classes) =>
  button(icon(name), run, classes, { "aria-label": name, title: name });

function momentButton(playback, direction, name, content) {
  return button(content, () => playback.seekMoment(direction), ".small", {
    "aria-label": name,
    title: `${name} (Shift and ${direction > 0 ? "Right" : "Left"})`,
    // Not `disabled`, which would drop the focus at the last one.
    "aria-disabled": !playback.moments.beside(playback.move, direction) && "true",
  });
}

function stepButtons(playback) {
  const speeds = SPEEDS.map((value) =>
    h("option", { value, selected: value === playback.speed }, `${value}×`),
  );
  const onchange = (event) => {
    playback.speed = Number(event.target.value);
  };
  return h(
    ".playback",
    iconButton("First move", () => playback.seek(0)),
    iconButton("Previous move", () => playback.seek(playback.move - 1)),
    iconButton(playback.isPlaying ? "Pause" : "Play", () => void playback.toggle(), ".primary"),
    iconButton("Next move", () => playback.seek(playback.move + 1)),
    iconButton("Last move", () => playback.seek(playback.last)),
    h("select", { "aria-label": "Speed", onchange }, speeds),
  );
}

/** Draws the control panel. */
export function controls({ playback, moments, chart, table }) {
  const { move, last } = playback;
  const happened = moments.at(move).map(({ kind, text }) => `${KINDS[kind].name}. ${text}`);
  return [
    h(
      ".spread.position",
      h("h2.eyebrow", { id: "move" }, `Move ${count(move)} of ${count(last)}`),
      h(
        ".moment-buttons",
        momentButton(playback, -1, "Previous key moment", icon("Previous move")),
        momentButton(playback, 1, "Next key moment", ["Next key moment", icon("Next move")]),
      ),
    ),
    h(
      ".timeline",
      chart.view(),
      momentMarks(moments, playback),
      h("input", {
        id: "slider",
        type: "range",
        max: last,
        value: move,
        "aria-label": "Move",
        "aria-valuetext": `Move ${move}, round ${table.state.round}`,
        vars: { at: move / Math.max(1, last) },
        oninput: (event) => playback.seek(Number(event.target.value)),
      }),
    ),
    stepButtons(playback),
    momentLegend(moments),
    h("p.visually-hidden", { role: "status" }, !playback.isPlaying && happened.join(" ")),
  ];
}

/** Handles a key, unless the control that has the focus has its own use for it. */
export function onKey(event, playback) {
  const { key, target, shiftKey } = event;
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  if (target.closest("select, dialog, #board, #ticker")) return;
  const direction = { ArrowLeft: -1, ArrowRight: 1 }[key];
  if (direction && shiftKey) playback.seekMoment(direction);
  else if (direction) playback.seek(playback.move + direction);
  else if (key === "Home") playback.seek(0);
  else if (key === "End") playback.seek(playback.last);
  else if (key === " " && !target.closest("button, summary")) playback.toggle();
  else return;
  event.preventDefault();
}
