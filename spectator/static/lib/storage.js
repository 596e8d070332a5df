// Keeps a value in the browser's storage.

/**
 * Returns {get, set} for a JSON value in "localStorage" or "sessionStorage". Where storage is
 * switched off or full, the value lasts for this page only.
 */
export function stored(area, key, initial) {
  let own = null;
  return {
    get() {
      try {
        return own?.value ?? JSON.parse(globalThis[area].getItem(key)) ?? initial;
      } catch {
        return initial;
      }
    },
    set(value) {
      try {
        globalThis[area].setItem(key, JSON.stringify(value));
      } catch {
        own = { value };
      }
    },
  };
}
