// Shows the view that the address names.

import { get } from "./api.js";
import { fill, h } from "./dom.js";
import { empty, href } from "./parts.js";
import { activity } from "./views/activity.js";
import { library } from "./views/library.js";
import { results } from "./views/results.js";
import { source } from "./views/source.js";
import { today } from "./views/today.js";

const VIEWS = new Map(Object.entries({ "": today, library, results, activity, source }));
const root = document.documentElement;
const main = document.querySelector("main");
const search = document.querySelector("#search");
let shown = {};
let turn = 0;

// A run that fails changes no source.
const state = (health) => [health.last_updated, health.last_run, health.outcome].join();

function currentRoute() {
  const [path, query] = (location.hash.slice(1) || "/").split("?");
  const [, view = "", id = ""] = path.split("/");
  return { path, view, id, query: Object.fromEntries(new URLSearchParams(query)) };
}

async function show() {
  const route = currentRoute();
  const ownTurn = ++turn;
  main.setAttribute("aria-busy", true);
  let content, health;
  try {
    if (!VIEWS.has(route.view)) throw new Error("There is no such view.");
    health = await get("/health");
    content = await VIEWS.get(route.view)(route, health);
  } catch (error) {
    content = h("div", { role: "alert" }, empty(error.message, error.cause));
  }
  if (ownTurn !== turn) return;

  const focused = document.activeElement.id;
  fill(main, content).removeAttribute("aria-busy");
  document.title = [main.querySelector("h1")?.textContent, "researchwiki"].filter(Boolean).join(" · ");
  for (const link of document.querySelectorAll(".masthead nav a")) {
    link.ariaCurrent = link.hash === `#${route.path}` ? "page" : null;
  }
  search.q.value = route.query.q ?? "";
  if (shown.place !== `${route.path} ${route.query.offset}`) scrollTo(0, history.state?.top ?? 0);
  if (shown.place) (document.getElementById(focused) ?? main).focus({ preventScroll: true });
  shown = { place: `${route.path} ${route.query.offset}`, state: health && state(health) };
  main.firstElementChild.dispatchEvent(new Event("shown"));
}

search.addEventListener("submit", (event) => {
  event.preventDefault();
  const { view, query } = currentRoute();
  const kept = view === "library" ? query : {};
  location.hash = href("/library", { ...kept, q: search.q.value.trim(), concept: null, sort: null, offset: null });
});

document.querySelector("#skip").addEventListener("click", () => main.focus());

document.querySelector("#theme").addEventListener("click", () => {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const wanted = (root.dataset.theme || system) === "dark" ? "light" : "dark";
  root.dataset.theme = localStorage.theme = wanted === system ? "" : wanted;
});

addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.ctrlKey || event.metaKey || event.target.matches("input, select")) return;
  event.preventDefault();
  search.q.focus();
  search.q.select();
});

// A tab that was left open overnight shows the morning's papers.
addEventListener("focus", async () => {
  const health = await get("/health").catch(() => null);
  if (health && shown.place && state(health) !== shown.state) show();
});

history.scrollRestoration = "manual";
addEventListener("click", () => history.replaceState({ top: scrollY }, ""), { capture: true });
addEventListener("hashchange", show);
root.dataset.theme = localStorage.theme ?? "";
show();
