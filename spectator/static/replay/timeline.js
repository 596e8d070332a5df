// Rebuilds any position of a game from its stored steps.

import { applyChanges, eventsOfType } from "../table/model.js";

const KEYFRAME_EVERY = 200; // steps; bounds the work of a jump

/** Holds a game's steps, and a copy of the state at intervals so that a jump is quick. */
export class Timeline {
  #keyframes = [];

  constructor(initial, steps) {
    this.steps = steps;
    const state = structuredClone(initial);
    for (let move = 0; move <= steps.length; move++) {
      if (move % KEYFRAME_EVERY === 0) this.#keyframes.push(structuredClone(state));
      if (move < steps.length) applyChanges(state, steps[move].changes);
    }
  }

  /** Returns the whole game's events of one type, each with its step's version. */
  eventsOfType = (type) => eventsOfType(this.steps, type);

  /** Returns a fresh copy of the public state after `move` steps. */
  stateAt(move) {
    const frame = Math.floor(move / KEYFRAME_EVERY);
    const state = structuredClone(this.#keyframes[frame]);
    for (const step of this.steps.slice(frame * KEYFRAME_EVERY, move)) {
      applyChanges(state, step.changes);
    }
    return state;
  }
}
