// Reads a game's transcript, and sorts its calls under the moves that they led to.

import { RequestError } from "../../lib/api.js";
import { groupBy } from "../../lib/collections.js";
import { fetchTranscript } from "../../table/source.js";

/** Yields each line of the transcript as it arrives. A failure throws a RequestError. */
export async function* fetchLines() {
  try {
    const response = await fetchTranscript();
    if (!response.ok) throw new RequestError((await response.json()).message, response.status);
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    let rest = "";
    for (let piece = await reader.read(); !piece.done; piece = await reader.read()) {
      const texts = (rest + piece.value).split("\n");
      rest = texts.pop();
      for (const text of texts) yield JSON.parse(text);
    }
  } catch (error) {
    if (error instanceof RequestError) throw error;
    throw new RequestError("The transcript did not arrive whole. Try again in a moment.", 0);
  }
}

/**
 * Holds a transcript as decisions, each {seat, move, made, items}. An item is a `request` line with
 * its `reply`, `tools` and `faults`, or else an `attempt` or a `fault` line. `move` is the seat's
 * next move after its items, unless it `made` no more.
 */
export class Transcript {
  #steps;
  #prefixes = new Map();
  #calls = new Map(); // each seat's latest
  #decisions = new Map(); // by seat, in order

  constructor(steps) {
    this.#steps = groupBy(steps, (step) => step.seat);
  }

  get seats() {
    return [...this.#decisions.keys()].sort();
  }

  decisionsOf(seat) {
    return this.#decisions.get(seat) ?? [];
  }

  /** Returns the seat's latest decision up to that move, if it has one. */
  decisionAt(seat, move) {
    return this.decisionsOf(seat).findLast((decision) => decision.move <= move);
  }

  add(line) {
    const call = this.#calls.get(line.seat);
    const isOfCall = call && call.call === line.call;
    if (line.kind === "prefix") this.#prefixes.set(line.id, line.request);
    else if (line.kind === "request") this.#addCall(line, call);
    else if (line.kind === "reply" && isOfCall) call.reply = line;
    else if (line.kind === "tool" && isOfCall) call.tools.push(line);
    else if (line.kind === "fault" && isOfCall) call.faults.push(line);
    else if (line.kind === "attempt" || line.kind === "fault") this.#addItem(line);
  }

  #addCall(line, earlier) {
    const conversation = [
      ...(earlier?.conversation.slice(0, line.repeats) ?? []),
      ...line.messages,
    ];
    const prefix = this.#prefixes.get(line.prefix);
    const call = { ...line, prefix, conversation, tools: [], faults: [] };
    this.#calls.set(line.seat, call);
    this.#addItem(call);
  }

  #addItem(item) {
    const { seat, version } = item;
    const made = this.#steps.get(seat)?.find((step) => step.version > version);
    const decisions = this.decisionsOf(seat);
    this.#decisions.set(seat, decisions);
    const same = decisions.findLast((decision) => decision.made === made);
    if (same) same.items.push(item);
    else decisions.push({ seat, move: made?.version ?? version, made, items: [item] });
  }
}

/** Returns the body that was sent for a call. */
export function requestOf({ settings, prefix, conversation }) {
  const field = "input" in prefix ? "input" : "messages";
  return { ...settings, ...prefix, [field]: [...prefix[field], ...conversation] };
}
