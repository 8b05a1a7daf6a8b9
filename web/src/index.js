export { Classifier } from "./classifier.js";
export { TfsentError } from "./errors.js";
export { load } from "./load.js";
export { NOT_MENTIONED, Prediction, UNSURE } from "./prediction.js";
export { Term } from "./terms.js";
