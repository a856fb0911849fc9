// The small pieces that every view uses.
import { h } from "preact";
import { query } from "./api.js";
import { state } from "./words.js";

/** @param {string} word @param {Tone} tone */
export const badge = (word, tone) => h("span", { class: `badge ${tone}` }, word);

/** @param {Run} run */
export const runBadge = (run) => badge(...state(run));

/** @param {{ insertions: number, deletions: number }} size */
export const diffSize = (size) =>
  h("span", { class: "size" }, h("ins", null, `+${size.insertions}`), " ", h("del", null, `−${size.deletions}`));

/** @param {Failure | undefined} failure */
export const problem = (failure) =>
  failure && h("div", { class: "problem", role: "alert" }, h("p", null, failure.message), h("p", { class: "remedy" }, failure.remedy));

/** A line of those that are there. @param {Children[]} all */
export const facts = (all) =>
  h(
    "p",
    { class: "facts" },
    all.filter(Boolean).map((fact) => h("span", null, fact)),
  );

/** @param {string} heading @param {Children[]} advice */
export const empty = (heading, ...advice) => h("div", { class: "empty" }, h("h2", null, heading), h("p", null, advice));

/** What stands in for an answer that has not come. @param {Live<unknown>} live */
export const pending = (live) => problem(live.error) || h("p", { class: "loading", role: "status" }, "Loading…");

/** @param {string} label @param {() => void} onClick @param {{ class?: string, disabled?: boolean, title?: string }} [more] */
export const button = (label, onClick, more) => h("button", { type: "button", onClick, ...more }, label);

/** Only a web address becomes a link. @param {string} address @param {Children} label */
export const outsideLink = (address, label) =>
  /^https?:\/\//i.test(address) ? h("a", { href: address, title: address, target: "_blank", rel: "noreferrer" }, label) : label;

/** A held run opens at its review. @param {Run} run */
export const runLink = (run) => `#/runs/${run.id}${run.status === "held" ? "/review" : ""}`;

/** @param {string} name @param {string} repo */
export const groupLink = (name, repo) => `#/group${query({ name, repo })}`;

/** @param {string} label @param {[href: string, text: string, current: boolean][]} links @param {string} [style] */
export const tabs = (label, links, style = "tabs") =>
  h(
    "nav",
    { class: style, "aria-label": label },
    links.map(([href, text, current]) => h("a", { href, "aria-current": current ? "page" : undefined }, text)),
  );

/** @param {string} label @param {string} value @param {(value: string) => void} onInput */
export const searchBox = (label, value, onInput) =>
  h("input", {
    type: "search",
    "aria-label": label,
    placeholder: label,
    value,
    onInput: (/** @type {Input} */ event) => onInput(event.currentTarget.value),
  });

/** Submits with Ctrl-Enter. @param {string} label @param {string} value @param {(value: string) => void} onInput @param {{ rows?: number, placeholder?: string, required?: boolean }} [more] */
export const textBox = (label, value, onInput, more) =>
  h("textarea", {
    "aria-label": label,
    placeholder: label,
    rows: 2,
    value,
    onInput: (/** @type {Input} */ event) => onInput(event.currentTarget.value),
    onKeyDown: (/** @type {KeyboardEvent & { currentTarget: HTMLTextAreaElement }} */ event) => {
      if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) event.currentTarget.form?.requestSubmit();
    },
    ...more,
  });

/** @param {string} style @param {() => void} submit @param {Children[]} children */
export const form = (style, submit, ...children) =>
  h(
    "form",
    {
      class: style,
      onSubmit: (/** @type {Event} */ event) => {
        event.preventDefault();
        submit();
      },
    },
    ...children,
  );

/** @param {string} label @param {string} value @param {[value: string, text: string][]} choices @param {(value: string) => void} onChange */
export const select = (label, value, choices, onChange) =>
  h(
    "select",
    { "aria-label": label, value, onChange: (/** @type {Input} */ event) => onChange(event.currentTarget.value) },
    choices.map(([choice, text]) => h("option", { value: choice }, text)),
  );

/** @param {string} label @param {boolean} checked @param {(checked: boolean) => void} onChange @param {boolean} [disabled] */
export const checkBox = (label, checked, onChange, disabled) =>
  h("label", { class: "check" }, h("input", { type: "checkbox", checked, disabled, onChange: () => onChange(!checked) }), label);
