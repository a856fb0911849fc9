// The form for a new run. It sends only what the user changes, so the rest comes from the settings.
import { h } from "preact";
import { useEffect, useState } from "preact/hooks";
import { post } from "./api.js";
import { useAction, useLive, useStored, useTitle } from "./hooks.js";
import { checkBox, form, pending, problem, select, textBox } from "./parts.js";
import { folder } from "./words.js";

/** @type {[key: string, label: string, hint: string][]} */
const FIELDS = [
  ["agent", "Agent", "As the server was started"],
  ["model", "Model", "The agent's own choice"],
  ["verify", "Check", "A command that the work must pass"],
  ["retries", "Retries after a failed check", "0"],
  ["timeout", "Time limit", "30m"],
  ["cost-budget", "Budget in US dollars", "None"],
];
const NUMBERS = ["retries", "cost-budget"];

export function NewRun() {
  /** @type {Live<{ repositories: Repository[] }>} */
  const live = useLive("repositories", Infinity);
  const [chosen, setChosen] = useStored("repository", "");
  const [brief, setBrief] = useStored("brief", "");
  const [changed, setChanged] = useState(/** @type {Record<string, string>} */ ({}));
  const [review, setReview] = useState(true);
  const { busy, error, act } = useAction();
  useTitle("New run");
  useEffect(() => document.querySelector("textarea")?.focus(), [!live.data]);
  const all = live.data?.repositories ?? [];
  const repository = all.find((each) => each.path === chosen) ?? all[0];
  if (!repository) return pending(live);
  const settings = repository.settings ?? {};

  async function start() {
    const options = Object.entries(changed)
      .filter(([key, value]) => value.trim() && value !== String(settings[key]))
      .map(([key, value]) => [key, NUMBERS.includes(key) && Number.isFinite(Number(value)) ? Number(value) : value.trim()]);
    /** @type {Run} */
    const run = await post("runs", { repo: repository?.path, brief, ...(review && { review }), ...Object.fromEntries(options) });
    setBrief("");
    location.hash = `#/runs/${run.id}`;
  }

  const network = settings.allow ? `only the model and ${settings.allow}` : (settings.egress ?? "open");
  return form(
    "new-run",
    () => act("Starting…", start),
    h("h1", null, "New run"),
    all.length > 1 &&
      select(
        "Repository",
        repository.path,
        all.map((each) => [each.path, each.path]),
        (path) => {
          setChosen(path);
          setChanged({});
        },
      ),
    h(
      "p",
      { class: "facts" },
      h("span", null, folder(repository.path)),
      settings.sandbox && [h("span", null, `sandbox: ${settings.sandbox}`), h("span", null, `network: ${network}`)],
    ),
    problem(repository.error),
    textBox("Brief", brief, setBrief, { rows: 8, required: true, placeholder: "What should the agent do? Ask it to commit its work." }),
    h(
      "div",
      { class: "fields" },
      FIELDS.map(([key, label, hint]) =>
        h(
          "label",
          null,
          label,
          h("input", {
            name: key,
            value: changed[key] ?? String(settings[key] ?? ""),
            placeholder: String(settings[key] ?? hint),
            readOnly: key === "verify" && key in settings,
            onInput: (/** @type {Input} */ event) => setChanged({ ...changed, [key]: event.currentTarget.value }),
          }),
        ),
      ),
    ),
    checkBox("Hold the work for my review", review || !!settings.review, setReview, !!settings.review),
    problem(error),
    h("div", null, h("button", { class: "primary", disabled: !!busy }, busy ?? "Start the run")),
  );
}
