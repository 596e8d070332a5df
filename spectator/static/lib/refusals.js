// Shows the server's refusals, which come as data that is already worded for people.

import { label } from "./format.js";

// The forms' names for payload fields, where they differ.
const FIELD_LABELS = {
  corp: "Corporation",
  get: "You get",
  give: "You give",
  properties: "Deeds",
  text: "Message",
  up_to: "Amount",
};

/** Returns a refusal as one line: the fields at fault, the cause and the suggestion. */
export function refusalText({ message, for_people }) {
  if (!for_people) return message;
  const { field, cause, suggestion } = for_people;
  const labels = field.map((name) => `${FIELD_LABELS[name] ?? label(name)}:`);
  return [...labels, cause, suggestion].filter(Boolean).join(" ");
}
