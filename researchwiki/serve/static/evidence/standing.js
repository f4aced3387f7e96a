// How far a statement can be trusted: what to beware of, its scores, and who wrote and checked it.

import { itemHref } from "../address.js";
import { h, joined } from "../dom.js";
import * as format from "../format.js";
import { facts, sourceLink } from "../parts.js";

const SCORES = { evidence_quality: "Evidence quality", support: "Support", definiteness: "Definiteness" };

export function cautions(claim) {
  const notes = [
    claim.valid === false && "Its source has been withdrawn or retracted.",
    claim.accepted && "It failed its check, and you accepted it.",
    claim.copied && "The paper took this number from another.",
    claim.null_result && "This is a null result.",
    claim.depends_on_retracted?.length > 0 && "It depends on a source that has been retracted.",
    claim.overstates && `The paper's body says less: ${claim.overstates.reason}.`,
    ...(claim.supersedes ?? []).map(({ text }) => `An earlier version said: “${text}”`),
    ...(claim.conflicts ?? []).map((id) => ["Another source disagrees. ", h("a", { href: itemHref("conflict", id) }, "See both")]),
  ];
  return notes.map((note) => note && h("p.notice", note));
}

export function scores({ scores: given, agreeing_sources: agreeing }, paper) {
  if (!given) return null;
  const share = (thousandths) => (thousandths / 1000).toFixed(2);
  const step = ({ reason, operation, amount }) => {
    const sign = { times: "×", plus: amount < 0 ? "−" : "+", "at most": "≤" }[operation];
    return h("small", format.sentence(reason), h("span", `${sign} ${Math.abs(amount).toFixed(2)}`));
  };
  const row = ([key, name]) =>
    h(
      "li",
      h("span", name),
      h("b", share(given[key].value)),
      h("span.meter", { "--share": given[key].value / 1000 }),
      given[key].steps.map(step),
    );
  const others = agreeing.map((id) => sourceLink("a", id, paper.titles));
  return h(
    "section",
    h("h3", `Score ${share(given.composite)}`, h("small", "computed by rule, and not a probability")),
    h("ul.scores", Object.entries(SCORES).map(row)),
    others.length > 0 && h("p.footnote", "Also said by ", joined(others, ", ")),
  );
}

export function provenance({ provenance: made, arxiv_version: version }) {
  if (!made) return null;
  const writer = made.writer === "extractive" ? "The source's own words, with no model" : (made.model ?? made.writer);
  return h(
    "section",
    h("h3", "Provenance"),
    facts([
      ["Writer", writer],
      ["Critic", made.critic ?? "None"],
      ["Written", `${format.moment(made.written)}${version ? `, from version ${version}` : ""}`],
      ["Checks", `${made.parser}, ${made.verifier}, researchwiki ${made.product}`],
      ["Text", h("code", { title: made.text_sha256 }, `sha256:${made.text_sha256.slice(0, 16)}`)],
    ]),
  );
}
