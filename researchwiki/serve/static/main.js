// Shows the view that the address names, and keeps it current.

import { changed, currentRoute, href, remember } from "./address.js";
import { get } from "./api.js";
import { fill, h, isShortcut } from "./dom.js";
import { showHealth, warnings } from "./health.js";
import { empty, firstSteps } from "./parts.js";
import { currentPlace, keepTyping, returnTo } from "./place.js";
import { typeset } from "./text.js";
import { activity } from "./views/activity.js";
import { concept, concepts, explanation } from "./views/concepts.js";
import { conflict } from "./views/conflict.js";
import { dataset } from "./views/dataset.js";
import { library } from "./views/library.js";
import { question, questions } from "./views/questions.js";
import { readersTable } from "./views/readers_table.js";
import { results } from "./views/results.js";
import { source } from "./views/source.js";
import { today } from "./views/today.js";

// By the masthead's link that each stands under.
const SECTIONS = {
  "": { "": today },
  library: { library, source },
  concepts: { concepts, concept, explanation },
  results: { results, dataset, conflict },
  questions: { questions, question, table: readersTable },
  activity: { activity },
};
const LOOK_EVERY = 15_000; // milliseconds
const root = document.documentElement;
const main = document.querySelector("main");
const search = document.querySelector("#search");
let shown = { route: null, state: null };
let turn = 0;

const addressOf = (route) => route && href(route.path, route.query);
const listOf = (route) => route && href(route.path, { q: route.query.q, offset: route.query.offset });
const isSettled = () => !main.ariaBusy && addressOf(currentRoute()) === addressOf(shown.route);

async function draw(route, view) {
  let health = null;
  try {
    health = await get("/health");
    if (!view) throw new Error("There is no such view.");
    const isEmpty = !health.total_sources && view !== activity;
    return [isEmpty ? h("div.narrow", warnings(health), firstSteps()) : await view(route, health), health];
  } catch (error) {
    return [h("div", { role: "alert" }, empty(h("h1", error.message), error.cause)), health];
  }
}

async function show({ isRefresh = false } = {}) {
  const route = currentRoute();
  const section = Object.keys(SECTIONS).find((name) => Object.hasOwn(SECTIONS[name], route.view));
  const ownTurn = ++turn;
  main.ariaBusy = isRefresh ? null : "true";
  const [content, health] = await draw(route, SECTIONS[section]?.[route.view]);
  await typeset();
  if (ownTurn !== turn) return;

  const here = currentPlace();
  const inMasthead = document.querySelector(".masthead :focus");
  const arrived = listOf(route) === listOf(shown.route) ? here : { top: 0, focus: route.path === shown.route?.path && here.focus };
  const place = isRefresh ? here : (history.state?.place ?? arrived);
  if (isRefresh) keepTyping(content);
  else search.q.value = route.query.q ?? "";
  fill(main, content).ariaBusy = null;
  document.title = [main.querySelector("h1")?.textContent, "researchwiki"].filter(Boolean).join(" · ");
  for (const link of document.querySelectorAll(".masthead nav a")) link.ariaCurrent = link.hash === `#/${section}` ? "page" : null;
  if (shown.route && !isRefresh) main.focus({ preventScroll: true });
  content.dispatchEvent(new Event("addressed"));
  if (history.state?.place || !currentRoute().at || isRefresh) returnTo(place);
  if (isRefresh) inMasthead?.focus({ preventScroll: true });
  if (JSON.stringify(health) !== shown.state) showHealth(health);
  shown = { route, state: JSON.stringify(health) };
}

/** A tab that was left open shows the morning's papers. If the server is gone, what is shown stays. */
async function refresh() {
  if (document.hidden || !isSettled()) return;
  const health = await get("/health").catch(() => null);
  if (!isSettled() || JSON.stringify(health) === shown.state) return;
  if (health) return show({ isRefresh: true });
  shown.state = "null";
  showHealth(null);
}

function keepPlace(event) {
  const pressed = event.type === "click" && event.target.closest("a, button");
  if (isSettled()) remember({ place: currentPlace(pressed || undefined) });
}

search.addEventListener("submit", (event) => {
  event.preventDefault();
  const route = currentRoute();
  const asked = { q: search.q.value.trim(), concept: null, sort: null, related: null };
  const target = changed(route.view === "library" ? route : { path: "/library" }, asked);
  if (target === addressOf(route)) scrollTo(0, 0);
  location.hash = target;
});

document.querySelector("#skip").addEventListener("click", () => main.focus());

document.querySelector("#theme").addEventListener("click", () => {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const wanted = (root.dataset.theme || system) === "dark" ? "light" : "dark";
  root.dataset.theme = localStorage.theme = wanted === system ? "" : wanted;
});

addEventListener("keydown", (event) => {
  if (event.key !== "/" || !isShortcut(event)) return;
  event.preventDefault();
  search.q.focus();
  search.q.select();
});

addEventListener("hashchange", () => (isSettled() ? main.firstElementChild.dispatchEvent(new Event("addressed")) : show()));
for (const name of ["click", "scrollend", "submit"]) addEventListener(name, keepPlace, { capture: true });
for (const name of ["focus", "visibilitychange"]) addEventListener(name, refresh);
setInterval(refresh, LOOK_EVERY);
history.scrollRestoration = "manual";
root.dataset.theme = localStorage.theme ?? "";
show();
