// Usage: node client.mjs SDK_FOLDER CALLS SERVER_COMMAND...
// Makes the calls, a JSON list of [tool, arguments], with the official client. Prints the tools' names and each result.
import { createRequire } from "node:module";

const [folder, calls, command, ...args] = process.argv.slice(2);
const require = createRequire(`${folder}/`);
const { Client } = require("@modelcontextprotocol/sdk/client/index.js");
const { StdioClientTransport } = require("@modelcontextprotocol/sdk/client/stdio.js");

const client = new Client({ name: "test", version: "1" });
await client.connect(new StdioClientTransport({ command, args, env: process.env }));
const tools = (await client.listTools()).tools.map((tool) => tool.name);
const results = [];
for (const [name, given] of JSON.parse(calls)) {
  const result = await client
    .callTool({ name, arguments: given })
    .catch((error) => ({ isError: true, content: [{ text: error.message }] }));
  results.push(`${result.isError ? "error: " : ""}${result.content[0].text}`);
}
await client.close();
console.log(JSON.stringify({ tools, results }));
