// How long text is read. The same rule as tfsent/runtime/{windows,decoding}.py.

import { top } from "./prediction.js";

const OVERLAP = 32;
const NO_VERDICT = ["neutral", "not mentioned"];

/**
 * Evenly spread, overlapping windows, or the one around an aspect that the text holds. A text
 * within `longest` is one with more tokens than that signature has slots, and is halved.
 * @param {Int32Array} text
 * @param {Int32Array} aspect
 * @param {number} longest
 */
export function cut(text, aspect, longest) {
  const width = text.length > longest ? longest : Math.max(text.length >> 1, 2 * OVERLAP);
  const spare = text.length - width;
  /** @param {number} start */
  const from = (start) => text.subarray(start, start + width);
  const found = indexOf(text, aspect);
  if (found >= 0) {
    return [from(Math.min(Math.max(found + (aspect.length >> 1) - (width >> 1), 0), spare))];
  }
  const length = Math.ceil((text.length - OVERLAP) / (width - OVERLAP));
  return Array.from({ length }, (_, i) => from(Math.floor((i * spare) / (length - 1))));
}

/**
 * Averages the windows that give a verdict, each weighted by the odds of its top label.
 * @param {number[][]} windows
 * @param {string[]} labels
 * @param {number} leastVerdict What a window needs to overrule a majority of neutral ones.
 */
export function combine(windows, labels, leastVerdict) {
  const silent = windows.filter((scores) => NO_VERDICT.includes(labels[top(scores)]));
  const least = 2 * silent.length > windows.length ? leastVerdict : 0;
  const verdicts = windows.filter(
    (scores) => !NO_VERDICT.includes(labels[top(scores)]) && Math.max(...scores) >= least,
  );
  const voters = verdicts.length ? verdicts : silent;
  const odds = voters.map((scores) => Math.max(...scores)).map((p) => p / (1 - p + 1e-6));
  const total = odds.reduce((sum, each) => sum + each);
  return labels.map((_, i) => voters.reduce((sum, x, k) => sum + (x[i] * odds[k]) / total, 0));
}

/**
 * For a multi-label model: a label holds for a text if it holds for any window.
 * @param {number[][]} windows
 */
export function maxima(windows) {
  return windows.reduce((highest, scores) => highest.map((each, i) => Math.max(each, scores[i])));
}

/**
 * @param {Int32Array} text
 * @param {Int32Array} part
 */
function indexOf(text, part) {
  for (let at = text.indexOf(part[0]); at >= 0; at = text.indexOf(part[0], at + 1)) {
    if (part.every((point, i) => text[at + i] === point)) return at;
  }
  return -1;
}
