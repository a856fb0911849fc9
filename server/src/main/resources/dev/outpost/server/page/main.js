// The frame of the page: its navigation, its keys, and which view a link shows.
import { Fragment, h, render } from "preact";
import { useEffect, useState } from "preact/hooks";
import { logIn } from "./api.js";
import { Group, Groups } from "./groups.js";
import { refresh, useStored } from "./hooks.js";
import { NewRun } from "./new-run.js";
import { empty, form, select, tabs } from "./parts.js";
import { RunPage } from "./run.js";
import { Runs } from "./runs.js";
import { Spending } from "./spending.js";

/** Takes the token out of the address, so that a link to a view can be shared. */
function route() {
  if (location.hash.startsWith("#token=")) {
    logIn(location.hash.slice("#token=".length));
    history.replaceState(null, "", "#/");
    dispatchEvent(new Event("logged-in"));
  }
  const url = new URL(location.hash.replace(/^#[/\\]*/, "/"), location.origin);
  return { path: url.pathname.split("/").slice(1), parameters: url.searchParams };
}

/** @param {ReturnType<typeof route>} place */
function view({ path: [name, id, tab], parameters }) {
  if (name === "runs" && id) return h(RunPage, { key: id, id, tab: tab ?? "", parameters });
  if (name === "group") return h(Group, { key: `${parameters}`, parameters });
  if (name === "groups") return h(Groups, null);
  if (name === "spending") return h(Spending, { parameters });
  if (name === "new") return h(NewRun, null);
  return name ? empty("There is no such page", h("a", { href: "#/" }, "See all runs")) : h(Runs, { parameters });
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const typing = event.target instanceof HTMLElement && event.target.matches("input, textarea, select") && event.target;
  if (typing && event.key === "Escape") typing.blur();
  if (typing || event.ctrlKey || event.metaKey || event.altKey || !"jkn/".includes(event.key)) return;
  event.preventDefault();
  if (event.key === "n") location.hash = "#/new";
  else if (event.key === "/") /** @type {HTMLElement | null} */ (document.querySelector("main [type=search]"))?.focus();
  else {
    const stops = /** @type {HTMLElement[]} */ ([...document.querySelectorAll("[data-stop]")]);
    const next = stops[stops.findIndex((stop) => stop.contains(document.activeElement)) + (event.key === "j" ? 1 : -1)];
    next?.focus({ preventScroll: true });
    next?.scrollIntoView({ block: next.matches(".file") ? "start" : "nearest" });
  }
}

function LogIn() {
  const [token, setToken] = useState("");
  return form(
    "empty",
    () => {
      logIn(token.trim().replace(/^.*#token=/, ""));
      dispatchEvent(new Event("logged-in"));
    },
    h("h2", null, "This browser is not logged in"),
    h("p", null, "Open the link that ", h("code", null, "outpost serve"), " printed, or paste its token here."),
    h("input", {
      type: "password",
      autocomplete: "current-password",
      "aria-label": "Token",
      onInput: (/** @type {Input} */ event) => setToken(event.currentTarget.value),
    }),
    " ",
    h("button", { class: "primary" }, "Log in"),
  );
}

function App() {
  const [place, setPlace] = useState(route);
  const [loggedIn, setLoggedIn] = useState(true);
  const [theme, setTheme] = useStored("theme", "light dark");
  document.documentElement.style.colorScheme = theme;
  useEffect(() => {
    addEventListener("hashchange", () => setPlace(route()));
    addEventListener("logged-out", () => setLoggedIn(false));
    addEventListener("logged-in", () => setLoggedIn(true));
    addEventListener("storage", (event) => event.key === "token" && setLoggedIn(true));
    addEventListener("keydown", onKey);
  }, []);
  const name = place.path[0] ?? "";
  /** @param {string} chosen */
  function choose(chosen) {
    setTheme(chosen);
    refresh();
  }
  return h(
    Fragment,
    null,
    h(
      "header",
      { class: "top" },
      h("a", { class: "brand", href: "#/" }, h("img", { src: "page/icon.svg", alt: "" }), h("span", null, "Outpost")),
      tabs("Views", [
        ["#/", "Runs", name === "" || name === "runs"],
        ["#/groups", "Batches", name.startsWith("group")],
        ["#/spending", "Spending", name === "spending"],
      ]),
      select(
        "Theme",
        theme,
        [
          ["light dark", "Auto"],
          ["light", "Light"],
          ["dark", "Dark"],
        ],
        choose,
      ),
      h("a", { class: "button primary", href: "#/new" }, "New run"),
    ),
    h("main", null, loggedIn ? view(place) : h(LogIn, null)),
    h(
      "footer",
      null,
      h("kbd", null, "j"),
      " ",
      h("kbd", null, "k"),
      " move · ",
      h("kbd", null, "/"),
      " search · ",
      h("kbd", null, "n"),
      " new run · ",
      h("kbd", null, "Ctrl Enter"),
      " send",
    ),
  );
}

render(h(App, null), document.body);
