// A source's statements, beside the evidence for the one that is chosen.

import { itemHref, sourceHref } from "../address.js";
import { get, item } from "../api.js";
import { h, joined } from "../dom.js";
import { Inspector } from "../evidence/inspector.js";
import { keyOf, statementText } from "../evidence/panel.js";
import * as format from "../format.js";
import { badges, heading, obsidianLink, webLink, why } from "../parts.js";
import { rich } from "../text.js";

const ONLY_IF_WRITTEN = ["The problem", "Worth remembering"];
const SECTIONS = ["The problem", "TL;DR", "Worth remembering", "Quantified Impact", "Architectural Overview", "Risk & Lifecycle Assessment"];
const RELATIONS = {
  cites: ["Cites", "Cited by"],
  supports: ["Supports", "Supported by"],
  refutes: ["Disputes", "Disputed by"],
  extends: ["Extends", "Extended by"],
  depends_on: ["Depends on", "Relied on by"],
  supersedes: ["Supersedes", "Superseded by"],
  blocks: ["Finds no effect, against", "No effect found by"],
};
const MOST_SHOWN = 8;

export async function source(route, health) {
  const paper = await get(item("sources", route.id));
  const inspector = new Inspector(health, { docked: true, paper });

  function line(statement) {
    const page = statement.evidence.find((each) => each.page)?.page;
    const target = { source: paper.id, ...(statement.id ? { claim: statement.id } : { result: paper.results.indexOf(statement) }) };
    const text = h("span", statementText(statement), statement.conflicts?.length > 0 && h("span.badge.warning", "Disputed"));
    return h("li", inspector.opener("button.statement", keyOf(paper, statement), target, text, h("span.place", format.place(page))));
  }

  const names = [...new Set([...SECTIONS, ...paper.claims.map((claim) => claim.section)])];
  const sections = names.map((name) => section(paper, name, line));
  return inspector.around(h("article.prose", top(paper, health.vault), sections, results(paper, line), connections(paper)));
}

function top(paper, vault) {
  const about = [
    paper.invented && "Invented sample",
    paper.arxiv_id ? `arXiv:${paper.arxiv_id}` : (paper.publication ?? format.origin(paper.origin)),
    format.day(paper.published_date),
    paper.abstract_only && "Abstract only",
  ];
  return heading(
    joined(about, " · "),
    paper.title || paper.id,
    h("p.muted", format.authors(paper.authors, 8)),
    h(
      "div.actions",
      obsidianLink("a.button.primary", vault, paper.uri_source_page, "Open in Obsidian"),
      webLink("a.button", paper.source_url, paper.arxiv_id ? "arXiv" : "Original"),
      webLink("a.button", paper.pdf_url, "PDF"),
      why(paper),
      badges(paper),
    ),
  );
}

function section(paper, name, line) {
  const lines = paper.claims.filter((claim) => claim.section === name).map(line);
  if (!lines.length && ONLY_IF_WRITTEN.includes(name)) return null;
  const why = paper.writer === "extractive" ? "Not summarised: no model has read this source." : "Nothing was published under this heading.";
  const none = (name === "TL;DR" && paper.summary) || why;
  return h("section", h("h2", name), lines.length ? h("ul.statements", lines) : h("p.muted", rich(none)));
}

function results(paper, line) {
  const lines = paper.results.map(line);
  return lines.length > 0 && h("details", h("summary", format.count(lines.length, "reported number")), h("ul.statements", lines));
}

function connections(paper) {
  const others = paper.edges.filter((edge) => edge.from !== edge.to);
  const groups = Map.groupBy(others, (edge) => RELATIONS[edge.type][edge.from === paper.id ? 0 : 1]);
  const link = (edge) => {
    const other = edge.from === paper.id ? edge.to : edge.from;
    return h("li", h("a", { href: sourceHref(other) }, rich(paper.titles[other] ?? other)));
  };
  const list = (edges) => [
    h("ul.links", edges.slice(0, MOST_SHOWN).map(link)),
    edges.length > MOST_SHOWN &&
      h("details", h("summary", `${edges.length - MOST_SHOWN} more`), h("ul.links", edges.slice(MOST_SHOWN).map(link))),
  ];
  const chips = paper.concepts.map(({ id, name }) => h("a.chip", { href: itemHref("concept", id) }, name));
  if (!chips.length && !others.length) return null;
  return h(
    "section",
    h("h2", "Connections"),
    h("div.chips", chips),
    h("dl.relations", [...groups].map(([name, edges]) => [h("dt", name), h("dd", list(edges))])),
  );
}
