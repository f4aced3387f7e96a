// The reader's standing questions and tables, and one question with its answer.

import { href, itemHref } from "../address.js";
import { get, getAll, item } from "../api.js";
import { sortable } from "../controls.js";
import { h, joined } from "../dom.js";
import { Inspector } from "../evidence/inspector.js";
import * as format from "../format.js";
import { empty, heading, sourceLink } from "../parts.js";
import { rich } from "../text.js";

const PAGE = 50;
const MOST_NAMED = 5;
const CHANGES = {
  answered: "An answer: ",
  revised: "A new answer: ",
  passage: "A passage that may answer it: ",
  listed: "New on its list: ",
  retracted: "It lost what rested on ",
  rows: "New rows: ",
};

export async function questions(route, health) {
  const [asked, tables] = await Promise.all([getAll("/questions"), getAll("/tables")]);
  const columns = [
    { name: "Question", value: (row) => row.question, cell: (row) => [h("a", { href: itemHref("question", row.id) }, rich(row.question)), " ", stopped(row)] },
    { name: "Papers", value: (row) => String(row.sources.length), cell: (row) => String(row.sources.length) },
    { name: "Asked", value: (row) => row.asked, cell: (row) => format.day(row.asked) },
    { name: "Changed", value: (row) => row.changed, cell: (row) => (row.changed ? format.day(row.changed) : "–") },
  ];
  const tile = ({ id, name, columns: names, papers }) =>
    h("li", h("a.tile", { href: itemHref("table", id) }, h("b", name), h("small", format.count(papers, "paper")), h("small.clamped", names.join(" · "))));
  return h(
    "div.narrow.prose",
    heading(health.topic, "Your questions and tables", h("p.muted", "Each run looks at them again when a new paper bears on them.")),
    h(
      "section",
      h("h2", "Standing questions"),
      asked.length
        ? h("div.card", sortable(route, "table.asked", "Standing questions", columns, asked, PAGE))
        : empty("No question yet", 'Save one with `researchwiki query "Does rollback help?" --save`.'),
    ),
    h(
      "section",
      h("h2", "Tables"),
      tables.length ? h("ul.grid", tables.map(tile)) : empty("No table yet", 'Make one with `researchwiki table Agents --column "Which base model?"`.'),
    ),
  );
}

export async function question(route, health) {
  const found = await get(item("questions", route.id));
  const inspector = new Inspector(health, { docked: true });
  const line = ({ text, evidence }, number) =>
    h("li", h(found.model ? "span" : "q", rich(text)), inspector.citations(`s${number}`, evidence, found.titles));
  const change = (each, number) => h("li", h("small", format.day(each.day)), changeLine(each, `c${number}`, found.titles, inspector));
  const by = found.model ? `Answered by ${found.model}, and checked against the quotes.` : "These are quotations that no model has read. They may not answer it.";
  const view = h(
    "article.prose",
    heading(toQuestions(), found.question, h("p.muted", `Asked on ${format.day(found.asked)}. `, stopped(found))),
    found.false_premise && h("p.notice", "The question assumes something that its sources contradict."),
    h("section", h("h2", found.is_list ? "Papers" : found.model ? "Answer" : "Nearest passage"), h("ul.sentences", found.sentences.map(line)), h("p.footnote", by)),
    found.changes.length > 0 && h("section", h("h2", "How it changed"), h("ul.lines", found.changes.map(change))),
  );
  return inspector.around(view);
}

export const toQuestions = () => h("a", { href: href("/questions") }, "Your questions and tables");
const stopped = ({ standing }) => !standing && h("span.badge", "Stopped");

export function changeLine({ kind, text, sources, evidence }, key, titles, inspector) {
  const named = joined(sources.slice(0, MOST_NAMED).map((id) => sourceLink("a", id, titles)), " · ");
  const more = sources.length > MOST_NAMED && ` and ${format.number(sources.length - MOST_NAMED)} more`;
  return h("p", CHANGES[kind], text ? [h(kind === "passage" ? "q" : "span", rich(text)), inspector.citations(key, evidence, titles)] : [named, more]);
}
