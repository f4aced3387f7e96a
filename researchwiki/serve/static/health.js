// Whether the wiki can be trusted to be current: in the masthead, and at length.

import { href } from "./address.js";
import { get } from "./api.js";
import { fill, h } from "./dom.js";
import * as format from "./format.js";
import { card, facts, withCode } from "./parts.js";

export const OUTCOMES = { done: "Finished", partial: "Done in part", failed: "Failed", interrupted: "Interrupted", killed: "Cut short" };
const MOST_QUIET_DAYS = 3; // from Friday to Monday
const light = document.querySelector("#health");

const isOverdue = (health) => health.days_since_run > MOST_QUIET_DAYS;

/** In a few words, and how grave it is. */
function verdict(health) {
  if (health.status !== "ok") return [`Run ${OUTCOMES[health.outcome].toLowerCase()}`, health.outcome === "partial" ? "warning" : "failure"];
  if (health.unfinished_run) return ["Run not finished", "warning"];
  if (isOverdue(health)) return [`No run for ${health.days_since_run} days`, "warning"];
  if (!health.last_run) return ["No run yet", "unknown"];
  return [`Ran ${["today", "yesterday"][Math.max(0, health.days_since_run)] ?? `${health.days_since_run} days ago`}`, "good"];
}

/** With no `health`, the server gave none. */
export async function showHealth(health) {
  const [words, level] = health ? verdict(health) : ["Not connected", "failure"];
  light.dataset.level = level;
  fill(light.firstElementChild, words);
  const stats = health && (await get("/stats", { weeks: 1 }).catch(() => null));
  fill(light.lastElementChild, stats && [format.dollars(stats.month_cost_usd), h("span", " this month")]);
}

export function problem({ subject, message, hint }) {
  return h("p.notice", subject !== "run" && h("b", `${subject}: `), withCode(`${message} ${hint}`));
}

/** What the reader must know before they trust a list. */
export function warnings(health) {
  const [first, ...more] = health.last_run_problems;
  const all = h("a", { href: href("/activity") }, more.length ? `See all ${more.length + 1} problems` : "See the runs");
  return [
    first && h("p.notice", h("b", `${verdict(health)[0]}. `), withCode(`${first.message} ${first.hint} `), all),
    overdue(health),
  ];
}

export function overdue(health) {
  const remedy = "`researchwiki ingest` catches up, and `researchwiki schedule install` runs it each morning.";
  return isOverdue(health) && h("p.notice", h("b", `Nothing has run for ${health.days_since_run} days. `), withCode(remedy));
}

export function lastRun(health) {
  const [words, level] = verdict(health);
  return card(
    "Last run",
    h("p.status", { "data-level": level }, words),
    facts([
      ["Started", health.last_run && format.moment(health.last_run)],
      ["Fell short", health.failed_run !== health.last_run && health.failed_run && format.moment(health.failed_run)],
      ["Not finished", health.unfinished_run && `Since ${format.moment(health.unfinished_run)}`],
      ["Added", health.last_run && format.count(health.last_run_added, "source")],
      ["Need attention", health.needs_attention && format.count(health.needs_attention, "source")],
    ]),
  );
}
