// The terms of the text: marked in the field, and listed below it.

import { create, element } from "./elements.js";
import { Panel } from "./panel.js";

const MOST_LISTED = 30;

export class AspectsPanel extends Panel {
  async answer(text, signal) {
    const [terms, time] = await this.timed(signal, () => this.model.find(text, { signal }));
    const listed = Object.values(Object.groupBy(terms, ({ term, label }) => `${label} ${term}`));
    const more = listed.length > MOST_LISTED ? `; the commonest ${MOST_LISTED} are listed` : "";
    this.say(`${terms.length || "None"} found, in ${time}${more}`);
    listed.sort((a, b) => b.length - a.length);
    element("terms").append(...listed.slice(0, MOST_LISTED).map(chip));
    element("marks").append(marked(text, terms));
    followField();
  }

  say(status) {
    element("terms-status").textContent = status;
    element("terms").replaceChildren();
    element("marks").replaceChildren();
  }
}

function chip(mentions) {
  const [{ term, label }] = mentions;
  const times = mentions.length > 1 ? ` ×${mentions.length}` : "";
  return labelled("li", label, create("b", {}, term), ` ${label}${times}`);
}

function marked(text, terms) {
  const copy = new DocumentFragment();
  let at = 0;
  for (const { term, start, end, label } of terms) {
    copy.append(text.slice(at, start), labelled("mark", label, term));
    at = end;
  }
  // A field shows the empty line after a final line break, and other elements do not.
  copy.append(`${text.slice(at)}\n`);
  return copy;
}

function labelled(tag, label, ...children) {
  const made = create(tag, {}, ...children);
  made.dataset.label = label;
  return made;
}

function followField() {
  element("marks").scrollTop = element("text").scrollTop;
}

element("text").onscroll = followField;
