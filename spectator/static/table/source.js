// Where a table's data comes from: a server's routes, or the files of a published site.
//
// A published replay is SITE/replay.html?game=ID, and its files are in SITE/games/ID/.

import { get, post, RequestError } from "../lib/api.js";
import { attempt } from "../lib/notice.js";
import { retryUntilAnswered } from "../lib/startup.js";

const SITE = new URL("../../", import.meta.url);
const REPLAY = /\/replay$/;
const GZIP_MARK = [0x1f, 0x8b];

/** Whether the page was published as files, so that there is no arena to ask. */
export const isPublished = "published" in document.documentElement.dataset;
export const isReplay = isPublished || REPLAY.test(location.pathname);

/** The room's page, its id and its routes, on a server. */
export const roomPage = location.pathname.replace(REPLAY, "");
export const roomId = decodeURIComponent(roomPage.split("/").at(-1));
const roomApi = `/api${roomPage}`;

function fileOf(name) {
  const game = encodeURIComponent(new URLSearchParams(location.search).get("game"));
  return new URL(`games/${game}/${name}`, SITE).href;
}

/** Fetches a published file, unpacking it unless its host already has. Returns a Response. */
async function fetchFile(url) {
  let response;
  let bytes;
  try {
    response = await fetch(url);
    bytes = new Uint8Array(await response.arrayBuffer());
  } catch {
    throw new RequestError("The game did not arrive whole. Try again in a moment.", 0);
  }
  if (!response.ok) throw new RequestError("This site has no such game.", response.status);
  const { body } = new Response(bytes);
  const isPacked = GZIP_MARK.every((byte, at) => bytes[at] === byte);
  return new Response(isPacked ? body.pipeThrough(new DecompressionStream("gzip")) : body);
}

/** Points a game's art and decorations, which are named from a server's root, into this site. */
function moveLookIntoSite(look) {
  const moved = (path) => new URL(`.${path}`, SITE).href;
  look.decorations &&= look.decorations.map(moved);
  for (const name of Object.keys(look.art ?? {})) look.art[name] = moved(look.art[name]);
}

/** Loads the whole game. A published one comes with its `chances` and its `review`. */
export async function loadReplay() {
  if (!isPublished) return get(`${roomApi}/replay`);
  const response = await fetchFile(fileOf("replay.json.gz"));
  const game = await response.json().catch(() => {
    throw new RequestError("This game's file is damaged. The site must be published again.", 404);
  });
  moveLookIntoSite(game.reference.look);
  return game;
}

/** Yields the game's chances of winning by move, as they come. It yields none if there are none. */
export async function* chancePages(game) {
  if (isPublished) return yield game.chances;
  for (let from = 0; from <= game.steps.length; ) {
    const page = await attempt(() =>
      retryUntilAnswered(() => get(`${roomApi}/chances?from=${from}`)),
    );
    if (!page?.chances) return;
    yield page.chances.slice(0, game.steps.length + 1 - from);
    from += page.chances.length;
  }
}

export const loadReview = () => get(`${roomApi}/review`);
export const askForReview = () => post(`${roomApi}/review`);

export const transcriptUrl = () =>
  isPublished ? fileOf("transcript.jsonl.gz") : `${roomApi}/transcript`;

/** Returns the Response that holds the transcript's lines. */
export const fetchTranscript = () => (isPublished ? fetchFile : fetch)(transcriptUrl());

/** Asks the server for figures: of the present, or in a replay of the version on show. */
export function loadFigures(table, what) {
  return get(`${roomApi}/${what}${isReplay ? `?version=${table.state.version}` : ""}`);
}
