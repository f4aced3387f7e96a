// Which of a view's statements has its evidence open. That is beside the view, or over it on a narrow screen.

import { currentRoute, href } from "../address.js";
import { fill, h, isShortcut } from "../dom.js";
import * as format from "../format.js";
import { rich } from "../text.js";
import { EvidencePanel } from "./panel.js";

const wide = matchMedia("(min-width: 960px)");
let current = null;

export class Inspector {
  #targets = new Map();
  #key = null;
  #beside = h("div.beside");
  #over = h("dialog.over", { "aria-label": "Evidence", oncancel: (event) => (event.preventDefault(), this.close()) });

  /** Where there is room, one that is `docked` is always open. */
  constructor(health, { docked = false, paper = null } = {}) {
    this.docked = docked;
    this.panel = new EvidencePanel(health.vault, paper, { step: (by) => this.step(by), close: () => this.close() });
  }

  /** A target has its `source`, and either its `evidence` or the `claim` or `result` of that source which has it. */
  opener(selector, key, target, ...content) {
    this.#targets.set(key, target);
    // A second press leads the keyboard into the evidence.
    const onclick = ({ detail }) => (key === this.#key && !detail ? this.panel.element.focus() : this.choose(key));
    return h(selector, { type: "button", id: `at-${key}`, "data-at": key, "aria-expanded": "false", onclick }, content);
  }

  /** For a sentence that rests on several sources: a chip for each. */
  citations(key, evidence, titles) {
    return [...Map.groupBy(evidence, ({ source }) => source)].map(([source, own], number) => {
      const name = h("span", rich(format.shortTitle(titles[source] ?? source)));
      return [" ", this.opener("button.cite", `${key}.${number}`, { source, evidence: own }, name, ` ${format.place(own[0].page)}`)];
    });
  }

  around(content) {
    const onaddressed = () => (current = this).follow();
    this.element = h(this.docked ? "div.inspected.docked" : "div.inspected", { onaddressed }, h("div.subject", content), this.#beside, this.#over);
    return this.element;
  }

  /** Shows what the address names. */
  follow() {
    const { at } = currentRoute();
    const asked = this.#targets.has(at) ? at : null;
    const left = this.#opener(this.#key);
    this.#show(asked ?? (this.docked && wide.matches ? this.#keys()[0] : null));
    if (asked) this.#reveal(asked, "center");
    else left?.focus({ preventScroll: true });
  }

  choose(key) {
    const { path, query, at } = currentRoute();
    const address = href(path, { ...query, at: key });
    // Evidence that covers the view is a step of its own, so that Back closes it.
    if (wide.matches || at) history.replaceState(history.state, "", address);
    else history.pushState({ ...history.state, covers: true }, "", address);
    this.#show(key);
  }

  /** For what stands for an opener elsewhere, as a plot's point does for its row. */
  point(key) {
    return { "data-for": key, onclick: () => this.choose(key) };
  }

  step(by) {
    const keys = this.#keys();
    const key = keys[this.#key ? keys.indexOf(this.#key) + by : 0];
    if (!key) return;
    this.choose(key);
    this.#reveal(key, "nearest");
  }

  close() {
    if (history.state?.covers) return history.back();
    const { path, query } = currentRoute();
    history.replaceState(history.state, "", href(path, query));
    this.follow();
  }

  onKey(event) {
    const onStatement = event.target.matches(".statement");
    const by = { j: 1, k: -1, ArrowDown: onStatement && 1, ArrowUp: onStatement && -1 }[event.key];
    const zoom = this.#key && { "+": 1, "=": 1, "-": -1 }[event.key];
    if (by) this.step(by);
    else if (zoom) this.panel.zoom(zoom);
    else if (event.key === "Escape" && this.#key) this.docked && wide.matches ? this.#opener(this.#key).focus() : this.close();
    else return;
    event.preventDefault();
  }

  #keys = () => [...this.element.querySelectorAll("[data-at]")].map(({ dataset }) => dataset.at);
  #opener = (key) => key && document.getElementById(`at-${key}`);

  #reveal(key, block) {
    const opener = this.#opener(key);
    opener.closest("details")?.setAttribute("open", "");
    opener.scrollIntoView({ block, inline: "nearest" });
    if (!this.panel.element.contains(document.activeElement)) opener.focus({ preventScroll: true });
  }

  #show(key = null) {
    // The view makes room for the evidence, and what was pressed stays where it is.
    const anchor = this.#opener(key ?? this.#key);
    const top = anchor?.getBoundingClientRect().top;
    const host = key && (wide.matches ? this.#beside : this.#over);
    if (host !== this.#over) this.#over.close();
    if (this.panel.element.parentElement !== host) host ? fill(host, this.panel.element) : this.panel.element.remove();
    if (host === this.#over && !host.open) host.showModal();
    if (anchor) scrollBy(0, anchor.getBoundingClientRect().top - top);

    for (const each of this.element.querySelectorAll("[data-at]")) each.ariaExpanded = each.dataset.at === key;
    for (const each of this.element.querySelectorAll("[data-for]")) each.classList.toggle("chosen", each.dataset.for === key);
    this.#key = key;
    const keys = this.#keys();
    if (key) this.panel.show(this.#targets.get(key), `${keys.indexOf(key) + 1} of ${keys.length}`);
  }
}

addEventListener("keydown", (event) => current?.element.isConnected && isShortcut(event) && current.onKey(event));
wide.addEventListener("change", () => current?.element.isConnected && current.follow());
