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

/**
 * Returns a refusal as one line: the field at fault, the cause and the suggestion. `titleOf(field)`
 * gives a form's own name for the field, if it has one.
 */
export function refusalText({ message, for_people }, { titleOf } = {}) {
  if (!for_people) return message;
  const { field, cause, suggestion } = for_people;
  const title =
    titleOf?.(field) || field.map((name) => FIELD_LABELS[name] ?? label(name)).join(": ");
  return [title && `${title}:`, cause, suggestion].filter(Boolean).join(" ");
}
