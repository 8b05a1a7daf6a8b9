/** A fault whose message can be shown to a user. */
export class TfsentError extends Error {
  name = "TfsentError";
}
