import { Tensor } from "@litertjs/core";

/**
 * What a model file says about itself.
 * @typedef {object} ModelInfo
 * @property {number} format
 * @property {"sentence" | "aspect" | "multi-label" | "spans"} task
 * @property {string[]} labels
 * @property {number[]} lengths The N of each text_N signature, rising.
 * @property {number} aspect_length
 * @property {string[]} categories
 * @property {number} [least_verdict] What a window needs to overrule a majority of neutral ones.
 * @property {number[]} thresholds One for each label of a multi-label model.
 */

/**
 * @param {import("@litertjs/core").CompiledModel} compiled
 * @returns {Promise<ModelInfo>}
 */
export async function readInfo(compiled) {
  const unused = new Tensor(new Int32Array(1));
  let json;
  try {
    ({ json } = await compiled.run("info", { unused }));
    return JSON.parse(new TextDecoder().decode(json.toTypedArray()));
  } finally {
    // Tensors live in WebAssembly's memory, which nothing collects.
    unused.delete();
    json?.delete();
  }
}
