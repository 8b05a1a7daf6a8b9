// Where a text speaks of a term, in whatever case, width, script or number.
// The same rule as tfsent/runtime/mentions.py.

import { SIMPLIFIED, SINGULARS, TRADITIONAL } from "./variants.js";

const INVISIBLE = /[\u0300-\u036f\xad\u200b-\u200f\u2060\ufe00-\ufe0f\ufeff]/g;
const LETTER = "[a-z\xdf-\xf6\xf8-\u02af\u0370-\u058f]";
// Its group is a word, a number or any other sign. What else it matches only separates them.
const UNIT = new RegExp(
  `['’]s(?!${LETTER})|[\0- '’_\\-\u2010-\u2013]|(${LETTER}+|[0-9]+|.)`,
  "gsu",
);
/** @type {[RegExp, string][]} In order. */
const ENDINGS = [
  [/(.[^s])s$/, "$1"],
  [/(ss|[cs]h|x|z|...o)e$/, "$1"],
  [/ie$/, "y"],
];
const MOST_REMEMBERED = 1 << 14;

/** @type {Map<number, string>} */
const folded = new Map();

/**
 * Each start and exclusive end, in code points: in order and apart, and at the edges of words.
 * @param {Int32Array} text
 * @param {Int32Array} term
 * @returns {Generator<[number, number]>}
 */
export function* mentions(text, term) {
  const key = index(term).stems;
  if (!key) return;
  const { stems, starts, ends } = index(text);
  for (let at = stems.indexOf(key); at >= 0; ) {
    const start = starts.get(at);
    const end = ends.get(at + key.length);
    const isWhole = start !== undefined && end !== undefined;
    if (isWhole) yield [start, end];
    at = stems.indexOf(key, at + (isWhole ? key.length : 1));
  }
}

/**
 * The text's stems joined, and by offset in that, where a unit starts or ends in the text.
 * @param {Int32Array} text
 */
function index(text) {
  let plain = "";
  const origins = [];
  for (let at = 0; at < text.length; at++) {
    plain += fold(text[at]);
    while (origins.length < plain.length) origins.push(at);
  }
  let stems = "";
  /** @type {Map<number, number>[]} */
  const [starts, ends] = [new Map(), new Map()];
  for (const { 1: unit, index: at } of plain.matchAll(UNIT)) {
    if (!unit) continue;
    starts.set(stems.length, origins[at]);
    stems += unit.length > 2 ? singular(unit) : unit;
    ends.set(stems.length, origins[at + unit.length - 1] + 1);
  }
  return { stems, starts, ends };
}

/** @param {number} point */
function fold(point) {
  let plain = folded.get(point);
  if (plain === undefined) {
    const lower = String.fromCodePoint(point).normalize("NFKD").toLowerCase();
    plain = Array.from(lower.replace(INVISIBLE, "").replaceAll("ς", "σ"), simplified).join("");
    if (folded.size >= MOST_REMEMBERED) folded.clear();
    folded.set(point, plain);
  }
  return plain;
}

/** @type {Map<string, string> | undefined} */
let simpleForms;

/** @param {string} char */
function simplified(char) {
  if (!simpleForms) {
    const simple = [...SIMPLIFIED];
    simpleForms = new Map([...TRADITIONAL].map((traditional, i) => [traditional, simple[i]]));
  }
  return simpleForms.get(char) ?? char;
}

/** @param {string} word */
function singular(word) {
  return SINGULARS.get(word) ?? ENDINGS.reduce((stem, [from, to]) => stem.replace(from, to), word);
}
