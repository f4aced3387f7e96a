// A paper's or a model's text, with its maths typeset and a search's words marked.

import { get } from "./api.js";
import { fill, h, mathml } from "./dom.js";

const MAY_HOLD_TEX = /\$[^]+\$|\\[([]/;
const LONGEST_TYPESET = 4000; // characters
// Outside TeX, the wiki writes `10^8`, `n^(1/3)`, `x_i` and `Fe_2As_2`. The underscore of `top_k` is the name's own.
const SCRIPT = new RegExp(
  String.raw`((?<=[\p{L}\d)∆])(?:[\^_]\([^()]{1,30}\)|\^[-−+]?(?:\d+(?:\.\d+)?|\p{L}(?!\p{L})))` +
    String.raw`|(?<=\p{sc=Greek})_[A-Za-z]+|(?<=[\p{L})∆])(?<![a-z]{2})_(?:\d+(?:\.\d+)?|\p{L}(?![\p{L}\d_])))`,
  "u",
);
const typesettings = new Map();

export function rich(text, words = []) {
  const element = h("span", plain(text, words));
  if (MAY_HOLD_TEX.test(text) && text.length <= LONGEST_TYPESET) {
    if (!typesettings.has(text)) typesettings.set(text, get("/maths", { text }));
    typesettings.get(text).then(
      (parts) => fill(element, parts.map((part) => (part.tag ? formula(part) : plain(part, words)))),
      () => typesettings.delete(text),
    );
  }
  return element;
}

/** Settles once all that `rich` made has its final size. */
export const typeset = () => Promise.allSettled(typesettings.values());

const formula = ({ tag, attributes, text, children }) => mathml(tag, attributes, text, children.map(formula));

function plain(text, words) {
  if (MAY_HOLD_TEX.test(text)) return marked(text, words);
  const script = (part) => h(part[0] === "^" ? "sup" : "sub", part[1] === "(" ? part.slice(2, -1) : part.slice(1));
  return text.split(SCRIPT).map((part, number) => (number % 2 ? script(part) : marked(part, words)));
}

function marked(text, words) {
  if (!words.length) return text;
  const any = words.map((word) => word.replaceAll(".", "\\.")).join("|");
  const edge = String.raw`[\p{sc=Latin}\p{sc=Greek}\p{sc=Cyrillic}\d]`;
  const parts = text.split(new RegExp(`(?<!${edge})(${any})(?!${edge})`, "u"));
  return parts.map((part, number) => (number % 2 ? h("mark", part) : part));
}
