// How long text is read. The same rule as tfsent/runtime/{windows,decoding}.py.

import { mentions } from "./mentions.js";
import { NOT_MENTIONED, top } from "./prediction.js";

const OVERLAP = 32;
const NO_VERDICT = ["neutral", NOT_MENTIONED];

/**
 * Windows around every mention of the aspect, or else evenly spread. A text within `longest` is one
 * with more tokens than that signature has slots, and is halved.
 * @param {Int32Array} text
 * @param {Int32Array} aspect
 * @param {number} longest
 */
export function cut(text, aspect, longest) {
  const width = text.length > longest ? longest : Math.max(text.length >> 1, 2 * OVERLAP);
  let starts = [];
  let last = -Infinity;
  for (const [first, end] of mentions(text, aspect)) {
    const start = Math.min(Math.max(((first + end) >> 1) - (width >> 1), 0), text.length - width);
    // A mention in the first three quarters of a window has its verdict there too.
    if (start > last && end > last + ((3 * width) >> 2)) starts.push((last = start));
  }
  if (!starts.length) starts = spaced(text.length, width, Math.min(OVERLAP, width >> 1));
  return starts.map((start) => text.subarray(start, start + width));
}

/**
 * Where evenly spread windows start.
 * @param {number} size
 * @param {number} width
 * @param {number} overlap
 */
export function spaced(size, width, overlap) {
  if (size <= width) return [0];
  const length = Math.ceil((size - overlap) / (width - overlap));
  return Array.from({ length }, (_, i) => Math.floor((i * (size - width)) / (length - 1)));
}

/**
 * Averages the windows that give a verdict, each weighted by the odds of its top label.
 * @param {number[][]} windows
 * @param {import("./info.js").ModelInfo} info
 */
export function combine(windows, { labels, least_verdict: leastVerdict = 0 }) {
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
