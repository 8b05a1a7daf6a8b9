import { load } from "tfsent";
import { AspectsPanel } from "./aspects.js";
import { element } from "./elements.js";
import { VerdictPanel } from "./verdict.js";

const WASM = "./node_modules/@litertjs/core/wasm/";
// A browser's own field lags on more than this, whatever the page does.
const LONGEST_TEXT = 50_000;
// Past either of these, a text is answered once typing pauses.
const LONGEST_ANSWERED_AT_ONCE = 1000;
const SLOWEST_ANSWER_MS = 50;
const PAUSE_MS = 300;

const aspects = new AspectsPanel(element("finder"));
const verdict = new VerdictPanel(element("model"));
let answering = new AbortController();
let lastAnswerMs = 0;
let tasks = 0;

/** A refused file leaves the earlier model, and its name, in place. */
async function open(...named) {
  element("choose").disabled = true;
  const failures = await Promise.all(named.map(([name, source]) => openOne(name, source)));
  element("error").textContent = failures.find(Boolean) ?? "";
  element("choose").disabled = false;
  await answer();
}

async function openOne(name, source) {
  try {
    const model = await load(source, { wasm: WASM });
    answering.abort();
    (model.findsTerms ? aspects : verdict).use(model, name);
  } catch (error) {
    return `Did not open ${name}. ${error.message}`;
  }
}

/** Gives up on the text before, so that typing never waits for a long one. */
async function answer() {
  answering.abort();
  const { signal } = (answering = new AbortController());
  const text = element("text").value;
  if (text.length > LONGEST_ANSWERED_AT_ONCE || lastAnswerMs > SLOWEST_ANSWER_MS) {
    for (const panel of [verdict, aspects]) panel.say("Reading…");
    await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
  }
  const start = performance.now();
  for (const panel of [verdict, aspects]) if (!signal.aborted) await panel.update(text, signal);
  if (!signal.aborted) lastAnswerMs = performance.now() - start;
}

function edited() {
  // While a model loads, the answer waits for it.
  if (element("choose").disabled) return;
  // The reason that a bundled model is missing stays.
  if (aspects.model && verdict.model) element("error").textContent = "";
  whileBusy(answer());
}

async function whileBusy(task) {
  tasks++;
  document.body.ariaBusy = "true";
  await task;
  document.body.ariaBusy = String(--tasks > 0);
}

// Not `maxlength`, which would cut a paste short and say nothing.
element("text").onbeforeinput = (event) => {
  const { value, selectionStart, selectionEnd } = event.target;
  const size = value.length - (selectionEnd - selectionStart) + (event.data?.length ?? 0);
  if (!event.data || size <= LONGEST_TEXT) return;
  event.preventDefault();
  element("error").textContent =
    `That would make ${size.toLocaleString("en")} characters, and this field takes ` +
    `${LONGEST_TEXT.toLocaleString("en")}. Paste less. The library takes any length.`;
};
element("text").oninput = element("aspect").oninput = edited;
for (const example of element("examples").children) {
  example.onclick = () => {
    element("text").value = example.textContent;
    edited();
  };
}
element("choose").onclick = () => element("file").click();
element("file").onchange = ({ target }) => {
  const [file] = target.files;
  // Otherwise choosing the same file again, once it is converted anew, would be no change.
  target.value = "";
  if (file) whileBusy(open([file.name, file]));
};
whileBusy(
  open(
    ["the bundled model", "../tfsent/bundled/model.tflite"],
    ["the bundled aspect model", "../tfsent/bundled/aspects.tflite"],
  ),
);
