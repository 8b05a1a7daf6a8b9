/** The label of a text in which the model knows nothing. It is not one of the model's labels. */
export const UNSURE = "unsure";
const LEAST_SPREAD = 1e-6;

/** One answer. Labels are only worked out when asked for. */
export class Prediction {
  #info;

  /**
   * @param {import("./info.js").ModelInfo} info
   * @param {number[]} probabilities
   */
  constructor(info, probabilities) {
    this.#info = info;
    /** In the order of the model's labels. */
    this.probabilities = probabilities;
  }

  /** The most probable label, or `unsure`. Null for a multi-label model, which has `labels`. */
  get label() {
    return this.#info.task === "multi-label" ? null : (this.labels[0] ?? UNSURE);
  }

  /**
   * The labels that reach their thresholds, most probable first, and maybe none. For a
   * single-label model, the most probable label, or none if it is unsure.
   */
  get labels() {
    const { task, labels, thresholds } = this.#info;
    const scores = this.probabilities;
    if (task !== "multi-label") {
      const best = top(scores);
      return scores[best] - Math.min(...scores) < LEAST_SPREAD ? [] : [labels[best]];
    }
    const chosen = [...scores.keys()].filter((i) => scores[i] >= thresholds[i]);
    return chosen.sort((a, b) => scores[b] - scores[a]).map((i) => labels[i]);
  }

  /** Each label's probability. */
  get scores() {
    return Object.fromEntries(this.#info.labels.map((label, i) => [label, this.probabilities[i]]));
  }

  toJSON() {
    return { label: this.label, labels: this.labels, scores: this.scores };
  }
}

/** @param {number[]} scores */
export function top(scores) {
  return scores.indexOf(Math.max(...scores));
}
