// The answer for the whole text, or for the aspect that the user names.

import { NOT_MENTIONED } from "tfsent";
import { create, element } from "./elements.js";
import { Panel } from "./panel.js";

export class VerdictPanel extends Panel {
  async answer(text, signal) {
    const aspect = this.model.needsAspect ? element("aspect").value.trim() : undefined;
    if (aspect === "") return this.say("Name an aspect.");
    const [prediction, time] = await this.timed(signal, () =>
      this.model.predict(text, { aspect, signal }),
    );
    // Its scores would be a guess at something that the text does not speak of.
    if (prediction.label === NOT_MENTIONED) return this.say(NOT_MENTIONED);
    this.say(`${prediction.label ?? (prediction.labels.join(", ") || "no label")}, in ${time}`);
    const rows = prediction.probabilities.map((p, i) => scoreRow(this.model.labels[i], p));
    element("scores").append(...rows);
  }

  say(status) {
    element("aspect").hidden = !this.model?.needsAspect;
    element("status").textContent = status;
    element("scores").replaceChildren();
  }
}

function scoreRow(label, score) {
  const bar = create("div", { className: "bar", role: "meter", ariaLabel: label });
  bar.ariaValueNow = 100 * score;
  bar.style.setProperty("--score", score);
  const percent = create("span", {}, `${(100 * score).toFixed(1)}%`);
  return create("div", { className: "score" }, create("span", {}, label), bar, percent);
}
