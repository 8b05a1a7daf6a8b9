/** A part of the page with a model of its own. It adds `answer(text, signal)` and `say(status)`. */
export class Panel {
  model;
  #name;

  /** @param {Element} name Where the model's name is shown. */
  constructor(name) {
    this.#name = name;
  }

  use(model, name) {
    this.model?.close();
    this.model = model;
    this.#name.textContent = name;
  }

  async update(text, signal) {
    if (!this.model) return this.say("No model is open.");
    if (!text.trim()) return this.say("Type some text.");
    try {
      await this.answer(text, signal);
    } catch (error) {
      if (!signal.aborted) this.say(`The model failed on this text. ${error.message}`);
    }
  }

  /** The result and how long it took, unless the text has changed meanwhile. */
  async timed(signal, call) {
    const start = performance.now();
    const result = await call();
    signal.throwIfAborted();
    return [result, `${(performance.now() - start).toFixed(1)} ms`];
  }
}
