import { UNSURE, load } from "tfsent";

const WASM = "./node_modules/@litertjs/core/wasm/";
const BUNDLED = "../tfsent/bundled/model.tflite";

const element = (id) => document.getElementById(id);
const create = (tag, fields) => Object.assign(document.createElement(tag), fields);
let model;
let answering = new AbortController();
let tasks = 0;

/** A refused file leaves the earlier model, and its name, in place. */
async function open(source, name) {
  element("choose").disabled = true;
  try {
    const loaded = await load(source, { wasm: WASM });
    answering.abort();
    model?.close();
    model = loaded;
    element("model").textContent = name;
    element("aspect").hidden = !model.needsAspect;
    element("error").textContent = "";
  } catch (error) {
    element("error").textContent = `Did not open ${name}. ${error.message}`;
  }
  element("choose").disabled = false;
  await answer();
}

/** Gives up on the text before, so that typing never waits for a long one. */
async function answer() {
  answering.abort();
  const { signal } = (answering = new AbortController());
  const text = element("text").value;
  const aspect = model?.needsAspect ? element("aspect").value.trim() : undefined;
  if (!model) return show("No model is open.");
  if (!text.trim()) return show("Type some text.");
  if (aspect === "") return show("Name an aspect.");
  try {
    const start = performance.now();
    const prediction = await model.predict(text, { aspect, signal });
    const elapsed = (performance.now() - start).toFixed(1);
    signal.throwIfAborted();
    const verdict = prediction.labels.join(", ") || (model.isMultiLabel ? "no label" : UNSURE);
    show(`${verdict}, in ${elapsed} ms`, prediction.probabilities);
  } catch (error) {
    if (!signal.aborted) show(`The model failed on this text. ${error.message}`);
  }
}

function show(status, probabilities = []) {
  element("status").textContent = status;
  element("scores").replaceChildren(...probabilities.map((p, i) => scoreRow(model.labels[i], p)));
}

function scoreRow(label, score) {
  const bar = create("div", { className: "bar", role: "meter", ariaLabel: label });
  bar.ariaValueNow = 100 * score;
  bar.style.setProperty("--score", score);
  const row = create("div", { className: "score" });
  const percent = `${(100 * score).toFixed(1)}%`;
  row.append(create("span", { textContent: label }), bar, create("span", { textContent: percent }));
  return row;
}

async function whileBusy(task) {
  tasks++;
  document.body.ariaBusy = "true";
  await task;
  document.body.ariaBusy = String(--tasks > 0);
}

element("text").oninput = element("aspect").oninput = () => {
  // While the first model loads, the status says so.
  if (model) whileBusy(answer());
};
element("choose").onclick = () => element("file").click();
element("file").onchange = ({ target }) => {
  const [file] = target.files;
  // Otherwise choosing the same file again, once it is converted anew, would be no change.
  target.value = "";
  if (file) whileBusy(open(file, file.name));
};
whileBusy(open(BUNDLED, "the bundled model"));
