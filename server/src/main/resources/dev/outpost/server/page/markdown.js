// Shows an agent's Markdown. It is built from the parser's tokens, so no HTML of the agent's is ever parsed.
import { Lexer } from "marked";
import { h } from "preact";
import { useMemo } from "preact/hooks";
import { outsideLink } from "./parts.js";

const LONGEST = 50_000;

/** @param {import("marked").Token[] | undefined} tokens @returns {Children} */
const all = (tokens) => tokens?.map((token) => one(/** @type {import("marked").MarkedToken} */ (token)));

/** @param {import("marked").MarkedToken} token @returns {Children} */
function one(token) {
  switch (token.type) {
    case "paragraph":
      return h("p", null, all(token.tokens));
    case "heading":
      return h("h4", null, all(token.tokens));
    case "blockquote":
    case "strong":
    case "em":
    case "del":
      return h(token.type, null, all(token.tokens));
    case "br":
    case "hr":
      return h(token.type, null);
    case "code":
      return h("pre", null, token.text);
    case "codespan":
      return h("code", null, token.text);
    case "link":
      return outsideLink(token.href, all(token.tokens));
    case "list": {
      const items = token.items.map((item) => h("li", null, all(item.tokens)));
      return token.ordered ? h("ol", { start: token.start || 1 }, items) : h("ul", null, items);
    }
    case "table":
      return h(
        "table",
        null,
        [token.header, ...token.rows].map((row) =>
          h(
            "tr",
            null,
            row.map((cell) => h(cell.header ? "th" : "td", null, all(cell.tokens))),
          ),
        ),
      );
    case "text":
      return all(token.tokens) ?? token.text;
    case "escape":
      return token.text;
    case "space":
      return null;
    default:
      return token.raw;
  }
}

/** @param {{ text: string }} props */
export function Markdown({ text }) {
  const content = useMemo(() => {
    try {
      if (text.length <= LONGEST) return all(Lexer.lex(text, { gfm: true, breaks: true }));
    } catch {
      // It is nested too deeply.
    }
    return h("pre", null, text);
  }, [text]);
  return h("div", { class: "markdown" }, content);
}
