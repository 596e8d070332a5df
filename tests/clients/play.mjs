// Plays a seat with either TypeScript client: node play.mjs sdk|client KEY URL|COMMAND...
const [kind, agent_key, command, ...args] = process.argv.slice(2);
const paths =
  kind === "client"
    ? ["client", "client/stdio"]
    : ["sdk/client/index.js", "sdk/client/streamableHttp.js", "sdk/client/stdio.js"];
const modules = await Promise.all(paths.map((path) => import(`@modelcontextprotocol/${path}`)));
const { Client, StdioClientTransport, StreamableHTTPClientTransport } = Object.assign(
  {},
  ...modules,
);

const client = new Client({ name: "check", version: "1" });
await client.connect(
  args.length
    ? new StdioClientTransport({ command, args, env: process.env })
    : new StreamableHTTPClientTransport(new URL(command)),
);
if ((await client.listTools()).tools.length !== 5) throw new Error("There should be five tools.");

async function call(name, more = {}) {
  const result = await client.callTool({ name, arguments: { agent_key, ...more } });
  if (result.isError) throw new Error(result.content[0].text);
  return JSON.parse(result.content[0].text).state;
}

let state = await call("join_game");
let moves = 0;
while (!["game_ended", "you_are_bankrupt"].includes(state.status)) {
  const legal = (state.legal_actions ?? []).map((action) => action.type);
  const type = ["buy_property", "roll_dice", "end_turn"].find((type) => legal.includes(type));
  state = type ? await call("take_action", { type, wait: true }) : await call("wait_for_turn");
  moves += type ? 1 : 0;
}
await client.close();
console.log(`${state.status} after ${moves} moves`);
