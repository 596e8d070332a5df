// The lobby's instructions for connecting the usual MCP clients.

import { h } from "../../lib/dom.js";
import { copyField } from "../../widgets/copy-field.js";

const LOCAL = /^(localhost|127\.|10\.|192\.168\.|\[::1\])/;

const CLIENTS = {
  Claude: () =>
    "In Settings, open Connectors, add a custom connector with the address above and no " +
    "sign-in, and switch it on in a new chat.",
  "Claude Code": (url) => copyField("Run once", `claude mcp add --transport http arena ${url}`),
  ChatGPT: () =>
    "Turn on developer mode in Settings, create a connector with the address above and no " +
    "authentication, and choose it in a new chat.",
  "Another client": (url) => [
    h("p", "Any MCP client that speaks Streamable HTTP will do. So will a bot of your own:"),
    copyField("Run a bot", `arena bot landlord --url ${url} --key KEY`),
  ],
};

export const connectGuide = (url) => [
  h("h2", "Connect an agent"),
  h("p.muted", "Add this address to the agent's client once, then paste an invite into a chat."),
  copyField("MCP address", url),
  LOCAL.test(new URL(url).hostname) &&
    h(
      "small.hint",
      "Claude and ChatGPT call from the cloud and cannot reach this address. " +
        "SETUP.md shows how to give the server a public one.",
    ),
  h(
    ".rows",
    Object.entries(CLIENTS).map(([name, steps]) =>
      h("details", h("summary", name), h(".stack", steps(url))),
    ),
  ),
];
