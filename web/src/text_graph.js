import { Tensor, getGlobalLiteRt } from "@litertjs/core";

/**
 * The private part of LiteRT.js's signature runner, which is why package.json pins its release.
 * @typedef {Tensor["liteRtTensorBuffer"]} NativeBuffer
 * @typedef {{ run(signature: number, inputs: NativeBuffer[]):
 *   NativeBuffer[] | Promise<NativeBuffer[]> }} NativeModel
 * @typedef {{ signatureIndex: number, liteRtCompiledModel: NativeModel }} RunnerInternals
 */

/**
 * One text_N signature. The public `run` describes and checks every tensor on every call, which
 * adds half to the time of a short text. This makes its inputs once, and calls what `run` ends in.
 */
export class TextGraph {
  #wasm = getGlobalLiteRt().liteRtWasm;
  #runner;
  #inputs;
  #buffers;
  #labelCount;
  #probabilitiesAt;
  #fitsAt;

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
    this.#probabilitiesAt = outputs.findIndex(({ name }) => name === "probabilities");
    this.#labelCount = outputs[this.#probabilitiesAt].shape[0];
    // Only ALBERT models have this: 0 when a text has more tokens than the signature has slots.
    this.#fitsAt = outputs.findIndex(({ name }) => name === "fits");
  }

  /**
   * The probabilities, or null if the text does not fit.
   * @param {Int32Array} text
   * @param {Int32Array} aspect
   */
  async run(text, aspect) {
    for (const { isAspect, length, tensor } of this.#inputs) {
      this.#write(tensor.liteRtTensorBuffer, length, isAspect ? aspect : text);
    }
    const { liteRtCompiledModel, signatureIndex } = this.#runner;
    const outputs = await liteRtCompiledModel.run(signatureIndex, this.#buffers);
    const fits = this.#fitsAt < 0 || this.#readFlag(outputs[this.#fitsAt]);
    const probabilities = this.#readFloats(outputs[this.#probabilitiesAt]);
    for (const output of outputs) output.delete();
    return fits ? probabilities : null;
  }

  close() {
    for (const { tensor } of this.#inputs) tensor.delete();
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

  /** @param {NativeBuffer} buffer */
  #readFloats(buffer) {
    const start = buffer.lock(this.#wasm.LiteRtTensorBufferLockMode.READ);
    const floats = new Float32Array(this.#wasm.HEAPU8.buffer, start, this.#labelCount);
    const numbers = [];
    for (let i = 0; i < floats.length; i++) numbers.push(floats[i]);
    buffer.unlock();
    return numbers;
  }

  /** @param {NativeBuffer} buffer */
  #readFlag(buffer) {
    const start = buffer.lock(this.#wasm.LiteRtTensorBufferLockMode.READ) >>> 2;
    const flag = this.#wasm.HEAPU32[start] !== 0;
    buffer.unlock();
    return flag;
  }
}
