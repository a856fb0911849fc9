// What the agent says and does, as it happens, with the run's checks and usage beside it.
import { h } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { post } from "./api.js";
import { resume } from "./decisions.js";
import { useAction, useEvents, useStored } from "./hooks.js";
import { Markdown } from "./markdown.js";
import { badge, button, form, problem, textBox } from "./parts.js";
import { cost, count, duration, isAtWork, plain, visible } from "./words.js";

const SHOWN = 500;

/** @type {Record<string, string>} */
const PHASES = {
  queued: "Queued",
  waiting: "Waiting for the model",
  starting: "Starting the sandbox",
  preparing: "Preparing the environment",
  setup: "Setting up",
  agent: "The agent works",
  checking: "Checking",
  landing: "Landing",
  pushing: "Pushing",
};

/** @param {RunEvent[]} events @param {Run} run */
function items(events, run) {
  const failed = new Map(events.filter((event) => event.type === "tool_finished").map((event) => [event.id, event.failed]));
  return events.map(({ type, cursor: key, text = "", phase = "", id, name, at }) => {
    if (type === "output" || (type === "text" && run.agent === "command")) return h("pre", { key, class: "line" }, plain(text));
    if (type === "text") return h(Markdown, { key, text });
    if (type === "notice" || type === "egress_refused") return h("p", { key, class: "note" }, text);
    if (type === "phase")
      return PHASES[phase] && h("p", { key, class: "phase" }, PHASES[phase], h("time", null, new Date(at).toLocaleTimeString()));
    if (type !== "tool") return null;
    const outcome = failed.has(id) ? (failed.get(id) ? "failed" : "done") : isAtWork(run) ? "running" : "stopped";
    return h(
      "details",
      { key, class: `tool ${outcome}` },
      h("summary", { title: outcome }, h("b", null, name), " ", h("code", null, visible(text.split("\n", 1)[0] ?? ""))),
      h("pre", null, text),
    );
  });
}

/** Steers an agent that is at work, and otherwise resumes its run. @param {{ run: Run }} props */
function Message({ run }) {
  const [text, setText] = useStored(`message:${run.id}`, "");
  const [sent, setSent] = useState("");
  const { busy, error, act } = useAction();
  const steers = isAtWork(run);
  async function send() {
    if (steers) {
      /** @type {{ delivery: string }} */
      const answer = await post(`runs/${run.id}/steer`, { text });
      setSent(answer.delivery === "live" ? "The agent has your message." : "The agent gets your message at its next turn.");
    } else {
      await resume(run.id, text);
    }
    setText("");
  }
  return form(
    "message",
    () => text.trim() && act("Sending…", send),
    textBox(steers ? "Steer the agent" : "Ask the agent for more", text, setText),
    h("button", { disabled: !!busy || !text.trim() }, busy ?? (steers ? "Steer" : "Send")),
    problem(error) || (steers && !text && sent && h("p", { class: "note", role: "status" }, sent)),
  );
}

/** @param {RunReport} report @param {Usage} usage */
function summary({ run, steps, usage: total }, usage) {
  const checks = steps.at(-1)?.checks ?? [];
  const figures = [
    ["Time", duration(run.durationMillis)],
    ["Cost", usage.costUsd !== undefined && cost(usage)],
    ["Input", usage.input && count(usage.input, "token")],
    ["Cached", usage.cached && count(usage.cached, "token")],
    ["Output", usage.output && count(usage.output, "token")],
    ["All rounds", steps.length > 1 && cost(total)],
  ];
  return h(
    "aside",
    null,
    h("h2", { class: "heading" }, "Usage"),
    h(
      "dl",
      null,
      figures.map(([name, value]) => (value ? [h("dt", null, name), h("dd", null, value)] : null)),
    ),
    h("h2", { class: "heading" }, "Checks"),
    checks.length === 0 &&
      h(
        "p",
        { class: "note" },
        run.check ? `${run.check === "passed" ? "Passed" : "Not run yet"}: ${run.verify ?? ""}` : "This run has no check.",
      ),
    checks.map((check) =>
      h(
        "details",
        { class: "check-run", open: check === checks.at(-1) && check.exitStatus !== 0 },
        h(
          "summary",
          null,
          check.exitStatus === 0 ? badge("passed", "good") : badge(check.exitStatus ? "failed" : "stopped", "bad"),
          " ",
          h("code", null, check.command),
        ),
        h("pre", null, plain(check.output) || "It printed nothing."),
      ),
    ),
    run.commits.length > 0 && h("h2", { class: "heading" }, "Commits"),
    run.commits
      .slice(-100)
      .map((commit) => h("p", { class: "commit" }, h("code", null, commit.oid.slice(0, 7)), " ", visible(commit.subject))),
    run.notes.length > 0 && h("h2", { class: "heading" }, "Notes"),
    run.notes.map((note) => h("p", { class: "note" }, note)),
  );
}

/** @param {{ report: RunReport }} props */
export function Activity({ report }) {
  const { run, steps } = report;
  const log = useEvents(run.id);
  const [from, setFrom] = useState(Infinity);
  const first = Math.max(0, Math.min(from, log.length - SHOWN));
  const atEnd = innerHeight + scrollY >= document.body.scrollHeight - 80;
  useLayoutEffect(() => {
    if (atEnd && isAtWork(run)) scrollTo(0, document.body.scrollHeight);
  }, [log.length]);
  const usage = (isAtWork(run) && log.findLast((event) => event.usage)?.usage) || run.usage;
  return h(
    "div",
    { class: "activity" },
    h(
      "div",
      null,
      steps
        .slice(0, -1)
        .map((step, at) => h("a", { class: "round", href: `#/runs/${step.id}` }, `Round ${at + 1}: ${step.brief.slice(0, 200)}`)),
      steps.at(-1)?.brief && h("div", { class: "brief" }, h(Markdown, { text: steps.at(-1)?.brief ?? "" })),
      first > 0 && button(`Show more of the ${count(first, "earlier event")}`, () => setFrom(first - 4 * SHOWN)),
      h("div", { class: "log", role: "log" }, items(log.slice(first), run)),
      !run.continuedBy && !run.needsRecovery && h(Message, { run }),
    ),
    summary(report, usage),
  );
}
