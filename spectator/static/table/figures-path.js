// Where the server has the figures that it works out for the position on show.

const REPLAY = /\/replay$/;

export const isReplay = () => REPLAY.test(location.pathname);

/** Returns the path of `what`: for the present, or in a replay for the version on show. */
export function figuresPath(table, what) {
  const query = isReplay() ? `?version=${table.state.version}` : "";
  return `/api${location.pathname.replace(REPLAY, "")}/${what}${query}`;
}
