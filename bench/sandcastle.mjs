// Usage: node sandcastle.mjs IMAGE COMMAND COUNT
// Runs the command as an agent, COUNT times at once, and merges each result into the current directory's branch.
import { run } from "@ai-hero/sandcastle";
import { docker } from "@ai-hero/sandcastle/sandboxes/docker";

const [imageName, command, count] = process.argv.slice(2);
const agent = {
  name: "shell",
  env: {},
  captureSessions: false,
  buildPrintCommand: () => ({ command }),
  parseStreamLine: () => [],
};
const one = (_, number) =>
  run({
    name: `bench-${number}`,
    agent,
    sandbox: docker({ imageName }),
    prompt: "Commit one file.",
    branchStrategy: { type: "merge-to-head" },
  });

// The race counts what landed.
for (const outcome of await Promise.allSettled(Array.from({ length: Number(count) }, one))) {
  if (outcome.status === "rejected") console.error(String(outcome.reason));
}
