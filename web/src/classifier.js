import { TfsentError } from "./errors.js";
import { Prediction } from "./prediction.js";
import { TextGraph } from "./text_graph.js";
import { combine, cut, maxima } from "./windows.js";

const NO_ASPECT = new Int32Array();
const MOST_BLOCKING_MS = 8;

/** A model file, ready to answer. `load` makes one. */
export class Classifier {
  #compiled;
  #info;
  #graphs;

  /**
   * @param {import("@litertjs/core").CompiledModel} compiled
   * @param {import("./info.js").ModelInfo} info
   */
  constructor(compiled, info) {
    this.#compiled = compiled;
    this.#info = info;
    this.#graphs = info.lengths.map((n) => new TextGraph(compiled.signatures[`text_${n}`]));
    /** @readonly */
    this.labels = Object.freeze(info.labels);
    /** @readonly Whether a text gets any number of labels. */
    this.isMultiLabel = info.task === "multi-label";
    /** @readonly Whether the model answers per aspect. */
    this.needsAspect = info.aspect_length > 0;
    /** @readonly The aspects that it was trained on. Empty if it takes any term from the text. */
    this.categories = Object.freeze(info.categories);
  }

  /**
   * The answer for a text of any length. A long one lets the page run between its windows.
   * @param {string} text
   * @param {{ aspect?: string, signal?: AbortSignal }} [options] `signal` gives up on a long text.
   */
  async predict(text, { aspect, signal } = {}) {
    if (typeof text !== "string") throw new TfsentError("Give the text as a string.");
    if (this.needsAspect !== (typeof aspect === "string")) {
      throw new TfsentError(
        this.needsAspect
          ? "This model answers per aspect. Call predict(text, { aspect })."
          : "This model takes no aspect. Call predict(text).",
      );
    }
    const aspectPoints = aspect ? codePoints(aspect) : NO_ASPECT;
    return new Prediction(this.#info, await this.#score(codePoints(text), aspectPoints, signal));
  }

  /** Frees the model's memory, which nothing else collects. Later calls are refused. */
  close() {
    for (const graph of this.#graphs) graph.close();
    this.#compiled.delete();
  }

  /**
   * @param {Int32Array} text
   * @param {Int32Array} aspect
   * @param {AbortSignal} [signal]
   * @returns {Promise<number[]>}
   */
  async #score(text, aspect, signal) {
    const { lengths, labels } = this.#info;
    for (let i = 0; i < lengths.length; i++) {
      if (text.length > lengths[i]) continue;
      signal?.throwIfAborted();
      if (this.#compiled.deleted) throw new TfsentError("This model is closed. Load it again.");
      const scores = await this.#graphs[i].run(text, aspect);
      if (scores) return scores;
    }
    const windows = [];
    let lastPause = performance.now();
    for (const window of cut(text, aspect, lengths[lengths.length - 1])) {
      if (performance.now() - lastPause > MOST_BLOCKING_MS) {
        await nextTask();
        lastPause = performance.now();
      }
      windows.push(await this.#score(window, aspect, signal));
    }
    return this.isMultiLabel ? maxima(windows) : combine(windows, labels, this.#info.least_verdict ?? 0);
  }
}

/** @param {string} text */
function codePoints(text) {
  const points = new Int32Array(text.length);
  let count = 0;
  for (let at = 0; at < text.length; count++) {
    points[count] = /** @type {number} */ (text.codePointAt(at));
    at += points[count] > 0xffff ? 2 : 1;
  }
  return count < points.length ? points.subarray(0, count) : points;
}

/** Not setTimeout, which a tab in the background slows to once a second. */
function nextTask() {
  const { port1, port2 } = new MessageChannel();
  port2.postMessage(null);
  return new Promise((resolve) => (port1.onmessage = resolve)).then(() => port1.close());
}
