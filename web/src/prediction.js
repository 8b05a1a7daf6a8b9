/** The label of a text in which the model knows nothing. It is not one of the model's labels. */
export const UNSURE = "unsure";
/** The label for a term that the text does not hold. */
export const NOT_MENTIONED = "not mentioned";
const LEAST_SPREAD = 1e-6;

/** One answer. Labels are only worked out when asked for. */
export class Prediction {
  #info;
  #isUnmentioned;

  /**
   * @param {import("./info.js").ModelInfo} info
   * @param {number[]} probabilities
   * @param {boolean} isUnmentioned
   */
  constructor(info, probabilities, isUnmentioned = false) {
    this.#info = info;
    this.#isUnmentioned = isUnmentioned;
    /** In the order of the model's labels. */
    this.probabilities = probabilities;
  }

  /**
   * The most probable label, `unsure` or `not mentioned`. Null for a multi-label model, which has
   * `labels`.
   */
  get label() {
    if (this.#isUnmentioned) return NOT_MENTIONED;
    return this.#info.task === "multi-label" ? null : (this.labels[0] ?? UNSURE);
  }

  /**
   * The labels that reach their thresholds, most probable first, and maybe none. For a
   * single-label model, the most probable label, or none if it gives no verdict.
   */
  get labels() {
    const { task, labels, thresholds } = this.#info;
    const scores = this.probabilities;
    if (this.#isUnmentioned) return labels.filter((label) => label === NOT_MENTIONED);
    if (task !== "multi-label") {
      const best = top(scores);
      return scores[best] - Math.min(...scores) < LEAST_SPREAD ? [] : [labels[best]];
    }
    const chosen = [...scores.keys()].filter((i) => scores[i] >= thresholds[i]);
    return chosen.sort((a, b) => scores[b] - scores[a]).map((i) => labels[i]);
  }

  /** Each label's probability. */
  get scores() {
    return byLabel(this.#info.labels, this.probabilities);
  }

  toJSON() {
    return { label: this.label, labels: this.labels, scores: this.scores };
  }
}

/** @param {number[]} scores */
export function top(scores) {
  return scores.indexOf(Math.max(...scores));
}

/**
 * @param {string[]} labels
 * @param {number[]} probabilities
 */
export function byLabel(labels, probabilities) {
  return Object.fromEntries(labels.map((label, i) => [label, probabilities[i]]));
}
