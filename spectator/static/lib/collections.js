// Helpers for lists and objects.

/** Map.groupBy, for phones that do not have it yet. */
export function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return groups;
}

const isBlank = (value) =>
  value == null || value === "" || (typeof value === "object" && Object.keys(value).length === 0);

/** Returns the object without its blank fields, which the server wants left out. */
export const withoutBlanks = (object) =>
  Object.fromEntries(Object.entries(object).filter(([, value]) => !isBlank(value)));
