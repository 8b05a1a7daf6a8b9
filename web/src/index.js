export { Classifier } from "./classifier.js";
export { TfsentError } from "./errors.js";
export { load } from "./load.js";
export { Prediction, UNSURE } from "./prediction.js";
