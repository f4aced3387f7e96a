// One of the reader's tables, in which each cell opens its evidence.

import { get, item } from "../api.js";
import { sortable } from "../controls.js";
import { h } from "../dom.js";
import { Inspector } from "../evidence/inspector.js";
import * as format from "../format.js";
import { heading, sourceLink } from "../parts.js";
import { rich } from "../text.js";
import { toQuestions } from "./questions.js";

const PAGE = 100;
const WITHOUT_TEXT = { not_stated: "not stated", held_back: "held back", no_passage: "no passage found", waiting: "waiting", edited: "yours, in Obsidian" };

export async function readersTable(route, health) {
  const found = await get(item("tables", route.id));
  const inspector = new Inspector(health);
  const cell = (number) => ({ id, cells }) => {
    const { status, text, evidence } = cells[number];
    if (!text) return h("i.muted", WITHOUT_TEXT[status]);
    const content = h(status === "passage" ? "q" : "span", rich(text));
    if (!evidence.length) return content;
    const place = h("span.place", format.place(evidence[0].page));
    return inspector.opener("button.cell", `${id}.${number}`, { source: id, evidence }, content, " ", place);
  };
  const paper = ({ id, title, state }) => [
    sourceLink("a.clamped", id, { [id]: title }),
    ["retracted", "withdrawn"].includes(state) && h("span.badge.warning", format.sentence(state)),
  ];
  const columns = [
    { name: "Paper", value: ({ title }) => title, cell: paper },
    ...found.columns.map((name, number) => ({ name, title: found.questions[number], value: ({ cells }) => cells[number].text, cell: cell(number) })),
  ];
  const hasPassages = found.rows.some(({ cells }) => cells.some(({ status }) => status === "passage"));
  return inspector.around([
    heading(toQuestions(), found.name, h("p.muted", `${format.count(found.papers, "paper")}. Press a cell for its evidence, or a heading to sort.`)),
    h("div.card", sortable(route, "table.readers", found.name, columns, found.rows, PAGE)),
    hasPassages && h("p.footnote", "A cell in quotation marks is a passage that no model has read. It may not answer the question."),
  ]);
}
