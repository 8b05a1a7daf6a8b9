// Calls the installed package in a page that holds the documented example.

export default async function (page, { cases, refused }) {
  const printed = page.waitForEvent("console", (message) => message.type() === "log");
  await page.goto("/");
  const example = await Promise.all((await printed).args().map((value) => value.jsonValue()));
  // As JSON, which carries a lone surrogate unchanged.
  const results = await page.evaluate(useLibrary, JSON.stringify({ cases, refused }));
  return { example, ...JSON.parse(results) };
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
    const all = pairs.map(([text, aspect]) =>
      model.findsTerms && aspect === null
        ? model.find(text)
        : model.predict(text, { aspect: aspect ?? undefined }),
    );
    answers[name] = await Promise.all(all);
    model.close();
  }

  const [model, aspects] = [await open("bundled"), await open("stored-aspect")];
  const [finder, categories] = [await open("word-tagger"), await open("categories")];
  const long = "很好，不行。".repeat(200_000);
  const stop = new AbortController();
  setTimeout(() => stop.abort());
  const misuse = {
    aborted: await failure(model.predict(long, { signal: stop.signal })),
    abortedFind: await failure(finder.find(long, { signal: stop.signal })),
    noTerms: await failure(model.find("好")),
    noAspectToFind: await failure(finder.predict("好")),
    unknownCategory: await failure(categories.predict("好", { aspect: "price" })),
    oneGraph: await failure(open("one-graph")),
    extraAspect: await failure(model.predict("好", { aspect: "房间" })),
    noAspect: await failure(aspects.predict("好")),
    noText: await failure(model.predict(null)),
    missing: await failure(open("missing")),
  };
  setTimeout(() => model.close());
  misuse.closedMeanwhile = await failure(model.predict(long));
  return JSON.stringify({ answers, refusals, misuse });
}
