// A source's statements, beside the evidence for the one that is chosen.

import { get, item } from "../api.js";
import { h, joined } from "../dom.js";
import * as format from "../format.js";
import { badges, heading, href, obsidianLink, sourceHref, webLink, why } from "../parts.js";
import { EvidencePanel } from "./evidence.js";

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
const wide = matchMedia("(min-width: 960px)");

export async function source(route, health) {
  const paper = await get(item("sources", decodeURIComponent(route.id)));
  const panel = new EvidencePanel(paper, health.vault);
  const beside = h("div.beside");
  const buttons = new Map();

  // On a narrow screen the evidence opens under its statement, and a second press closes it.
  function choose(statement) {
    const button = buttons.get(statement);
    const closes = !wide.matches && button.ariaExpanded === "true";
    for (const other of buttons.values()) other.ariaExpanded = other === button && !closes;
    if (closes) return panel.element.remove();
    (wide.matches ? beside : button.parentElement).append(panel.element);
    panel.show(statement);
  }

  function line(statement, ...text) {
    const pages = [...new Set(statement.evidence.map(({ page }) => page).filter(Boolean))];
    const attributes = { type: "button", "aria-expanded": "false", onclick: () => choose(statement) };
    const place = h("span.place", pages.length ? `p. ${pages.join(", ")}` : "¶");
    buttons.set(statement, h("button.statement", attributes, h("span", text), place));
    return h("li", buttons.get(statement));
  }

  const names = [...new Set([...SECTIONS, ...paper.claims.map((claim) => claim.section)])];
  const view = h(
    "article.paper",
    h("div", top(paper, health.vault), names.map((name) => section(paper, name, line)), results(paper, line), connections(paper)),
    beside,
  );
  view.addEventListener("shown", () => {
    const { quote } = route.query;
    const asked = quote && [...buttons.keys()].find(({ evidence }) => evidence.some((each) => each.quote.startsWith(quote)));
    const first = asked || (wide.matches && paper.claims[0]);
    if (asked) {
      buttons.get(asked).closest("details")?.setAttribute("open", "");
      buttons.get(asked).focus();
    }
    if (first) choose(first);
  });
  return view;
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
  const claims = paper.claims.filter((claim) => claim.section === name);
  const lines = claims.map((claim) =>
    line(claim, claim.label && h("b", `${claim.label}: `), claim.text, claim.conflicts.length > 0 && h("span.badge.warning", "Disputed")),
  );
  if (!lines.length && ONLY_IF_WRITTEN.includes(name)) return null;
  const why = paper.writer === "extractive" ? "Not summarised: no model has read this source." : "Nothing was published under this heading.";
  const none = (name === "TL;DR" && paper.summary) || why;
  return h("section", h("h2", name), lines.length ? h("ul.statements", lines) : h("p.muted", none));
}

function results(paper, line) {
  const lines = paper.results.map((row) =>
    line(row, h("b", row.value), ` ${row.method} `, h("span.muted", joined([row.dataset, row.metric, row.setting], " · "))),
  );
  return lines.length > 0 && h("details", h("summary", format.count(lines.length, "reported number")), h("ul.statements", lines));
}

function connections(paper) {
  const others = paper.edges.filter((edge) => edge.from !== edge.to);
  const groups = Map.groupBy(others, (edge) => RELATIONS[edge.type][edge.from === paper.id ? 0 : 1]);
  const link = (edge) => {
    const other = edge.from === paper.id ? edge.to : edge.from;
    return h("li", h("a", { href: sourceHref(other) }, paper.titles[other] ?? other));
  };
  const list = (edges) => [
    h("ul.links", edges.slice(0, MOST_SHOWN).map(link)),
    edges.length > MOST_SHOWN &&
      h("details", h("summary", `${edges.length - MOST_SHOWN} more`), h("ul.links", edges.slice(MOST_SHOWN).map(link))),
  ];
  const chips = paper.concepts.map(({ id, name }) => h("a.chip", { href: href("/library", { concept: id }) }, name));
  if (!chips.length && !others.length) return null;
  return h(
    "section",
    h("h2", "Connections"),
    h("div.chips", chips),
    h("dl.relations", [...groups].map(([name, edges]) => [h("dt", name), h("dd", list(edges))])),
  );
}
