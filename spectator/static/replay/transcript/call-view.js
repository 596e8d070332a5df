// Draws one item of a transcript: a call to a model, or a remote agent's refused attempt.

import { h } from "../../lib/dom.js";
import { cost, count, label, plural } from "../../lib/format.js";
import { requestOf } from "./transcript.js";

const SPEAKERS = { user: "Told", tool: "Tool result", assistant: "Its reply" };

const asText = (value) => (typeof value === "string" ? value : (JSON.stringify(value) ?? ""));
const code = (value) => h("pre", { tabindex: 0 }, asText(value));
const prose = (text) => h("p.said", { tabindex: 0 }, asText(text));
const part = (title, ...content) => h("section", h("h4.eyebrow", title), content);
const folded = (title, ...content) => h("details", h("summary", title), content);

/** Builds an item of a decision. */
export function itemView(item) {
  const view = { request: callView, attempt: attemptView, fault: faultView }[item.kind];
  return h("li.call", { key: item.call ?? `${item.seat} ${item.number}` }, view(item));
}

/** Counts a decision's items, as in "3 calls, 1 refused". */
export function summaryOf({ items }) {
  const calls = items.filter(({ kind }) => kind === "request");
  const failed = calls.filter(({ reply }) => !reply || reply.error).length;
  const refused = items.filter(
    ({ kind, tools }) => kind === "attempt" || tools?.some((tool) => tool.refused),
  ).length;
  return [
    calls.length && plural(calls.length, "call"),
    refused && `${count(refused)} refused`,
    failed && `${count(failed)} failed`,
  ]
    .filter(Boolean)
    .join(", ");
}

function callView(call) {
  const { reply, conversation, prefix } = call;
  const instructions = prefix.instructions ?? prefix.system ?? prefix.input ?? prefix.messages;
  return [
    h("h3", reply?.number ? `Call ${count(reply.number)}` : "Call", afterMove(call)),
    reply && h("p.muted", billOf(reply)),
    part(
      "Saw",
      folded("The state, and this turn so far", conversation.map(messageView)),
      folded("Its instructions and the rules", prose(wordsOf(instructions))),
      folded("The exact request", code(JSON.stringify(requestOf(call), null, 2))),
    ),
    reply?.reasoning && part("Thought", prose(reply.reasoning)),
    reply?.text && part("Said", prose(reply.text)),
    reply?.tool_calls.length > 0 && part("Tried", reply.tool_calls.map(triedView(call.tools))),
    reply?.error && h("p.warning", `The call failed: ${reply.error.message}`),
    !reply && h("p.warning", "No answer was kept: the arena was stopped during this call."),
    call.faults.map(faultView),
  ];
}

const afterMove = ({ version }) => h("span.muted", ` after move ${count(version)}`);

function billOf({ model, tokens, cost_usd, seconds }) {
  const input = tokens && tokens.input + tokens.cached_input + tokens.cache_write;
  return [
    model && asText(model),
    tokens && `${plural(input, "token")} in, ${count(tokens.output)} out`,
    cost_usd > 0 && cost(cost_usd),
    `${count(seconds)} s`,
  ]
    .filter(Boolean)
    .join(" · ");
}

// Results come in the order of the calls, whose ids a model may repeat.
const triedView = (results) => (tried, place) => {
  const result = results[place];
  return [
    code(`${asText(tried.name)} ${asText(tried.arguments)}`),
    result && folded(result.refused ? h("span.loss", "Refused") : "Result", code(result.result)),
  ];
};

const faultView = ({ fault, message }) => h("p.warning", `${label(fault)} fault: ${message}`);

const attemptView = (attempt) => [
  h("h3", `Refused attempt ${count(attempt.number)}`, afterMove(attempt)),
  code(`${attempt.tool} ${asText(attempt.arguments)}`),
  h("p.warning", `${label(attempt.error)}: ${attempt.message}`),
  attempt.last_kept && h("p.muted", "This seat's later attempts were not kept."),
];

function messageView(message) {
  const isResult = message.output || message.content?.[0]?.type === "tool_result";
  const speaker = SPEAKERS[isResult ? "tool" : message.role] ?? SPEAKERS.assistant;
  const words = wordsOf(message);
  return words && [h("h5.muted", speaker), code(words)];
}

/** Returns the text and the tool calls in a message of any of the three APIs. */
function wordsOf(value) {
  if (Array.isArray(value)) return value.map(wordsOf).filter(Boolean).join("\n");
  if (typeof value !== "object" || !value) return value ? String(value) : "";
  const call = value.function ?? value;
  const given = call.arguments ?? call.input;
  if (given !== undefined) return `${call.name} ${asText(given)}`;
  return wordsOf([value.text, value.content, value.output, value.tool_calls]);
}
