import { getGlobalLiteRtPromise, loadAndCompile, loadLiteRt } from "@litertjs/core";
import { checksumMatches, hasChecksum } from "./checksum.js";
import { Classifier } from "./classifier.js";
import { TfsentError } from "./errors.js";
import { readInfo } from "./info.js";

const NEWEST_FORMAT = 3;
const FIRST_FORMAT_WITH_CHECKSUM = 2;
const DEFAULT_WASM = "/node_modules/@litertjs/core/wasm/";

/**
 * Opens a model from a URL, a file or its bytes.
 * @param {string | URL | Blob | ArrayBuffer | Uint8Array} source
 * @param {{ wasm?: string }} [options] `wasm` is where the site serves LiteRT.js's `wasm/` folder.
 *   It is read only if LiteRT.js is not yet running.
 * @returns {Promise<Classifier>}
 */
export async function load(source, { wasm = DEFAULT_WASM } = {}) {
  const [file] = await Promise.all([bytesOf(source), startRuntime(wasm)]);
  if (hasChecksum(file) && !checksumMatches(file)) {
    throw new TfsentError("The model is damaged, as its checksum differs. Copy it again.");
  }
  let compiled;
  try {
    compiled = await loadAndCompile(file, { accelerator: "wasm" });
    if (hasChecksum(file) && !compiled.signatures.info) {
      throw new TfsentError(
        "The model has one graph, for other hosts. Convert it without --length and --mediapipe.",
      );
    }
    const info = await readInfo(compiled);
    if (info.format > NEWEST_FORMAT) {
      throw new TfsentError("The model's format is newer than this library. Upgrade it.");
    }
    if (info.format >= FIRST_FORMAT_WITH_CHECKSUM && !hasChecksum(file)) {
      throw new TfsentError("The model is damaged or cut short. Copy it again.");
    }
    return new Classifier(compiled, info);
  } catch (cause) {
    compiled?.delete();
    if (cause instanceof TfsentError) throw cause;
    throw new TfsentError("The file is not a tfsent model, or is damaged or cut short.", { cause });
  }
}

/** @param {string} wasm */
async function startRuntime(wasm) {
  try {
    await (getGlobalLiteRtPromise() ?? loadLiteRt(wasm));
  } catch (cause) {
    const advice = "Serve its wasm folder there, and use a browser with WebAssembly.";
    throw new TfsentError(`LiteRT.js did not start from ${wasm}. ${advice}`, { cause });
  }
}

/** @param {Parameters<typeof load>[0]} source */
async function bytesOf(source) {
  if (source instanceof Uint8Array) return source;
  if (source instanceof ArrayBuffer) return new Uint8Array(source);
  if (source instanceof Blob) return new Uint8Array(await source.arrayBuffer());
  try {
    const response = await fetch(source);
    if (!response.ok) throw new Error(`status ${response.status}`);
    return new Uint8Array(await response.arrayBuffer());
  } catch (cause) {
    const reason = /** @type {Error} */ (cause).message;
    throw new TfsentError(`Cannot fetch the model from ${source}: ${reason}.`, { cause });
  }
}
