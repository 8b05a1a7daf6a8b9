import { Tensor, getGlobalLiteRt } from "@litertjs/core";

/**
 * The private part of LiteRT.js's signature runner, which is why package.json pins its release.
 * @typedef {Tensor["liteRtTensorBuffer"]} NativeBuffer
 * @typedef {{ run(signature: number, inputs: NativeBuffer[]):
 *   NativeBuffer[] | Promise<NativeBuffer[]> }} NativeModel
 * @typedef {{ signatureIndex: number, liteRtCompiledModel: NativeModel }} RunnerInternals
 */

/**
 * @typedef {object} Tags
 * @property {number[]} ends Where the term that starts at each code point ends, or 0.
 * @property {(at: number) => number[]} scoresAt
 */

const NOTHING = new Int32Array();

/**
 * One text_N signature. The public `run` describes and checks every tensor on every call, which
 * adds half to the time of a short text. This makes its inputs once, and calls what `run` ends in.
 */
export class TextGraph {
  #wasm = getGlobalLiteRt().liteRtWasm;
  #runner;
  #inputs;
  #buffers;
  #probabilitiesAt;
  #endsAt;
  #fitsAt;
  #labelCount;

  /** @param {import("@litertjs/core").SignatureRunner} runner */
  constructor(runner) {
    this.#runner = /** @type {RunnerInternals} */ (/** @type {unknown} */ (runner));
    this.#inputs = runner.getInputDetails().map(({ name, shape: [length] }) => ({
      isAspect: name === "aspect",
      length,
      tensor: new Tensor(new Int32Array(length)),
    }));
    this.#buffers = this.#inputs.map(({ tensor }) => tensor.liteRtTensorBuffer);
    const outputs = runner.getOutputDetails();
    const names = outputs.map(({ name }) => name);
    this.#probabilitiesAt = names.indexOf("probabilities");
    this.#endsAt = names.indexOf("ends");
    // Only ALBERT models have this: 0 when a text has more tokens than the signature has slots.
    this.#fitsAt = names.indexOf("fits");
    const { shape } = outputs[this.#probabilitiesAt];
    this.#labelCount = shape[shape.length - 1];
  }

  /**
   * The probabilities, or null if the text does not fit.
   * @param {Int32Array} text
   * @param {Int32Array} [aspect]
   */
  async score(text, aspect) {
    const outputs = await this.#run(text, aspect);
    const fits = this.#fitsAt < 0 || this.#read(outputs[this.#fitsAt], Int32Array, 1)[0] !== 0;
    const scores = this.#read(outputs[this.#probabilitiesAt], Float32Array, this.#labelCount);
    for (const output of outputs) output.delete();
    return fits ? scores : null;
  }

  /**
   * What a span model gives for each code point.
   * @param {Int32Array} text
   * @returns {Promise<Tags>}
   */
  async tag(text) {
    const outputs = await this.#run(text);
    const ends = this.#read(outputs[this.#endsAt], Int32Array, text.length);
    const count = this.#labelCount;
    const rows = this.#read(outputs[this.#probabilitiesAt], Float32Array, text.length * count);
    for (const output of outputs) output.delete();
    return { ends, scoresAt: (at) => rows.slice(at * count, (at + 1) * count) };
  }

  close() {
    for (const { tensor } of this.#inputs) tensor.delete();
  }

  /**
   * @param {Int32Array} text
   * @param {Int32Array} aspect
   */
  #run(text, aspect = NOTHING) {
    for (const { isAspect, length, tensor } of this.#inputs) {
      this.#write(tensor.liteRtTensorBuffer, length, isAspect ? aspect : text);
    }
    const { liteRtCompiledModel, signatureIndex } = this.#runner;
    return liteRtCompiledModel.run(signatureIndex, this.#buffers);
  }

  /**
   * @param {NativeBuffer} buffer
   * @param {number} length
   * @param {Int32Array} points
   */
  #write(buffer, length, points) {
    const start = buffer.lock(this.#wasm.LiteRtTensorBufferLockMode.WRITE) >>> 2;
    const heap = this.#wasm.HEAPU32;
    const count = Math.min(points.length, length);
    for (let i = 0; i < count; i++) heap[start + i] = points[i];
    heap.fill(0, start + count, start + length);
    buffer.unlock();
  }

  /**
   * @param {NativeBuffer} buffer
   * @param {new (heap: ArrayBufferLike, start: number, count: number) => ArrayLike<number>} Type
   * @param {number} count
   */
  #read(buffer, Type, count) {
    const start = buffer.lock(this.#wasm.LiteRtTensorBufferLockMode.READ) >>> 0;
    const stored = new Type(this.#wasm.HEAPU8.buffer, start, count);
    const numbers = [];
    for (let i = 0; i < count; i++) numbers.push(stored[i]);
    buffer.unlock();
    return numbers;
  }
}
