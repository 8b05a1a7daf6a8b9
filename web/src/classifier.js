import { codePoints } from "./code_points.js";
import { TfsentError } from "./errors.js";
import { mentions } from "./mentions.js";
import { pacer } from "./pacing.js";
import { Prediction } from "./prediction.js";
import { findInWindows, judgeMentions } from "./terms.js";
import { TextGraph } from "./text_graph.js";
import { combine, cut, maxima } from "./windows.js";

const NO_ASPECT = new Int32Array();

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
    /** @readonly Whether the model has `find`. */
    this.findsTerms = info.task === "spans";
    /** @readonly Whether `predict` needs an aspect. */
    this.needsAspect = info.aspect_length > 0 || this.findsTerms;
    /** @readonly The aspects that it was trained on. Empty if it takes any term from the text. */
    this.categories = Object.freeze(info.categories);
  }

  /**
   * The answer for a text of any length. A long one lets the page run between its windows.
   * @param {string} text
   * @param {{ aspect?: string, signal?: AbortSignal }} [options] `signal` gives up on a long text.
   */
  async predict(text, { aspect, signal } = {}) {
    checkText(text);
    this.#checkAspect(aspect);
    const points = codePoints(text);
    const term = aspect ? codePoints(aspect) : NO_ASPECT;
    // A category need not be named to be spoken of.
    const mustBeNamed = this.needsAspect && !this.categories.length;
    const isUnmentioned = mustBeNamed && mentions(points, term).next().done;
    return new Prediction(this.#info, await this.#score(points, term, signal), isUnmentioned);
  }

  /**
   * The aspect terms of a text of any length, in order, from a model that finds them.
   * @param {string} text
   * @param {{ signal?: AbortSignal }} [options] `signal` gives up on a long text.
   */
  async find(text, { signal } = {}) {
    checkText(text);
    if (!this.findsTerms) throw new TfsentError("This model finds no terms. Call predict.");
    return findInWindows(text, codePoints(text), this.#info, (window) => this.#tag(window, signal));
  }

  /** Frees the model's memory, which nothing else collects. Later calls are refused. */
  close() {
    for (const graph of this.#graphs) graph.close();
    this.#compiled.delete();
  }

  /** @param {string | undefined} aspect */
  #checkAspect(aspect) {
    if (typeof aspect !== "string") {
      if (!this.needsAspect) return;
      const calls = `predict(text, { aspect })${this.findsTerms ? " or find(text)" : ""}`;
      throw new TfsentError(`This model answers per aspect. Call ${calls}.`);
    }
    if (!this.needsAspect) throw new TfsentError("This model takes no aspect. Call predict(text).");
    /** @param {string} name */
    const plain = (name) => name.normalize("NFKC").toLowerCase().trim();
    if (this.categories.length && !this.categories.map(plain).includes(plain(aspect))) {
      const known = this.categories.join(", ");
      throw new TfsentError(`This model was not trained on that category. It knows: ${known}.`);
    }
  }

  /**
   * @param {Int32Array} text
   * @param {Int32Array} aspect
   * @param {AbortSignal} [signal]
   * @returns {Promise<number[]>}
   */
  async #score(text, aspect, signal) {
    const { lengths } = this.#info;
    for (let i = 0; i < lengths.length; i++) {
      if (text.length > lengths[i]) continue;
      if (this.findsTerms) {
        return judgeMentions(text, aspect, await this.#tag(text, signal), this.#info);
      }
      const scores = await this.#graph(i, signal).score(text, aspect);
      if (scores) return scores;
    }
    const windows = [];
    const pace = pacer();
    for (const window of cut(text, aspect, lengths[lengths.length - 1])) {
      await pace();
      windows.push(await this.#score(window, aspect, signal));
    }
    return this.isMultiLabel ? maxima(windows) : combine(windows, this.#info);
  }

  /**
   * @param {Int32Array} window
   * @param {AbortSignal} [signal]
   */
  #tag(window, signal) {
    const index = this.#info.lengths.findIndex((length) => window.length <= length);
    return this.#graph(index, signal).tag(window);
  }

  /**
   * @param {number} index
   * @param {AbortSignal} [signal]
   */
  #graph(index, signal) {
    signal?.throwIfAborted();
    if (this.#compiled.deleted) throw new TfsentError("This model is closed. Load it again.");
    return this.#graphs[index];
  }
}

/** @param {unknown} text */
function checkText(text) {
  if (typeof text !== "string") throw new TfsentError("Give the text as a string.");
}
