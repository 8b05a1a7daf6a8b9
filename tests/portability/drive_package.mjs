// Calls the installed package in a page that holds the documented example.

export default async function (page, { cases, refused }) {
  const printed = page.waitForEvent("console", (message) => message.type() === "log");
  await page.goto("/");
  const example = await Promise.all((await printed).args().map((value) => value.jsonValue()));
  // As JSON, which carries a lone surrogate unchanged.
  return { example, ...(await page.evaluate(useLibrary, JSON.stringify({ cases, refused }))) };
}

async function useLibrary(request) {
  const { cases, refused } = JSON.parse(request);
  const { load } = await import("tfsent");
  const failure = (promise) => promise.then(() => null, (error) => `${error.name}: ${error.message}`);
  const open = (name) => load(`/files/${name}`);

  // First, so that the answers show the runtime to be unharmed.
  const refusals = {};
  for (const name of refused) refusals[name] = await failure(open(name));

  const answers = {};
  for (const [name, pairs] of Object.entries(cases)) {
    const model = await open(name);
    // All at once, since calls share their input buffers.
    const all = pairs.map(([text, aspect]) => model.predict(text, { aspect: aspect ?? undefined }));
    answers[name] = (await Promise.all(all)).map((answer) => answer.toJSON());
    model.close();
  }

  const [model, aspects] = [await open("bundled"), await open("stored-aspect")];
  const long = "很好，不行。".repeat(200_000);
  const stop = new AbortController();
  setTimeout(() => stop.abort());
  const misuse = {
    aborted: await failure(model.predict(long, { signal: stop.signal })),
    extraAspect: await failure(model.predict("好", { aspect: "房间" })),
    noAspect: await failure(aspects.predict("好")),
    noText: await failure(model.predict(null)),
    missing: await failure(open("missing")),
  };
  setTimeout(() => model.close());
  misuse.closedMeanwhile = await failure(model.predict(long));
  return { answers, refusals, misuse };
}
