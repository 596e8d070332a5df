// Switches between the themes of /themes.css, and lays a game's own colours over them.

const KEY = "arena-theme";
const root = document.documentElement;
const variable = (name) => getComputedStyle(root).getPropertyValue(name).trim();

/** The theme that the address names, since a stream has no button for it. */
export const askedTheme = new URLSearchParams(location.search).get("theme");

let chosen = askedTheme ?? storedTheme();
let look = {};
let overlaid = [];

/** Stores the theme `name` if one is given, and returns the stored one. */
function storedTheme(name) {
  try {
    if (name) localStorage.setItem(KEY, name);
    return localStorage.getItem(KEY);
  } catch {
    return name; // storage is switched off, so the choice lasts for this page only
  }
}

function refresh() {
  const name = chosen ?? look.theme;
  if (name) root.dataset.theme = name;
  else delete root.dataset.theme;
  for (const colour of overlaid) root.style.removeProperty(`--${colour}`);
  const colours = { ...look.palette?.all, ...look.palette?.[getComputedStyle(root).colorScheme] };
  overlaid = Object.keys(colours);
  for (const colour of overlaid) root.style.setProperty(`--${colour}`, colours[colour]);
}

export function themeNames() {
  return variable("--themes").slice(1, -1).split(" ");
}

export function currentTheme() {
  return variable("--theme");
}

export function applyTheme(name) {
  chosen = storedTheme(name);
  refresh();
}

/** Applies a game's colours, and its theme too unless the viewer has picked one. */
export function applyGameLook(gameLook) {
  look = gameLook;
  refresh();
}

// The live page's game is a page in a frame, which hears of the button in this way.
addEventListener("storage", ({ key, newValue }) => {
  if (key !== KEY || window === window.parent) return;
  chosen = newValue;
  refresh();
});
matchMedia("(prefers-color-scheme: light)").addEventListener("change", refresh);
refresh();
