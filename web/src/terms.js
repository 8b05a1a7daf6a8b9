// What a span model's tags mean. The same rules as tfsent/runtime/terms.py.

import { stringIndexer } from "./code_points.js";
import { mentions } from "./mentions.js";
import { pacer } from "./pacing.js";
import { byLabel, top } from "./prediction.js";
import { combine, spaced } from "./windows.js";

const OVERLAP_SHARE = 4;

/** An aspect that a text speaks of, with its place and its sentiment. */
export class Term {
  /**
   * @param {string} text
   * @param {number} start
   * @param {number} end
   * @param {string[]} labels
   * @param {number[]} probabilities
   */
  constructor(text, start, end, labels, probabilities) {
    /** @readonly `text.slice(start, end)` */
    this.term = text.slice(start, end);
    /** @readonly An index of the string, so an emoji before it counts twice. */
    this.start = start;
    /** @readonly */
    this.end = end;
    /** @readonly The most probable label. */
    this.label = labels[top(probabilities)];
    /** @readonly Each label's probability. */
    this.scores = byLabel(labels, probabilities);
  }
}

/**
 * The terms of a text's windows, joined.
 * @param {string} text
 * @param {Int32Array} points Its code points.
 * @param {import("./info.js").ModelInfo} info
 * @param {(window: Int32Array) => Promise<import("./text_graph.js").Tags>} tag
 */
export async function findInWindows(text, points, { lengths, labels }, tag) {
  const width = lengths[lengths.length - 1];
  const starts = spaced(points.length, width, Math.floor(width / OVERLAP_SHARE));
  const [indexOf, pace] = [stringIndexer(points), pacer()];
  const terms = [];
  let lastEnd = 0;
  for (const [i, offset] of starts.entries()) {
    // A term belongs to the window on whose side of an overlap its middle lies. Both are doubled.
    const low = i > 0 ? starts[i - 1] + width + offset : 0;
    const high = i + 1 < starts.length ? offset + width + starts[i + 1] : 2 * points.length;
    if (i > 0) await pace();
    const { ends, scoresAt } = await tag(points.subarray(offset, offset + width));
    for (let at = 0; at < ends.length; at++) {
      const start = offset + at;
      const end = offset + ends[at];
      if (ends[at] === 0 || start < lastEnd || start + end < low || start + end >= high) continue;
      lastEnd = Math.min(end, points.length);
      terms.push(new Term(text, indexOf(start), indexOf(lastEnd), labels, scoresAt(at)));
    }
  }
  return terms;
}

/**
 * A named aspect's scores in one window. They are equal if it is not there.
 * @param {Int32Array} window
 * @param {Int32Array} aspect
 * @param {import("./text_graph.js").Tags} tags
 * @param {import("./info.js").ModelInfo} info
 */
export function judgeMentions(window, aspect, { ends, scoresAt }, info) {
  const rows = Array.from(mentions(window, aspect), ([start, end]) => {
    const tagged = ends.findIndex((termEnd, at) => at < end && start < termEnd);
    return scoresAt(tagged < 0 ? start : tagged);
  });
  return rows.length ? combine(rows, info) : info.labels.map(() => 1 / info.labels.length);
}
