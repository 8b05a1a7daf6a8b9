// What classify.py does, with @mediapipe/tasks-text. Job N's model is /files/N.

export default async function (page, { root, jobs }) {
  await page.route("**/*.mjs", (route) =>
    route.fulfill({ path: root + new URL(route.request().url()).pathname }),
  );
  await page.goto("/files/page");
  return page.evaluate(answerAll, jobs);
}

async function answerAll(jobs) {
  const { FilesetResolver, TextClassifier } = await import("@mediapipe/tasks-text");
  const wasm = await FilesetResolver.forTextTasks("/node_modules/@mediapipe/tasks-text/wasm");
  const answers = [];
  for (const [at, texts] of jobs.entries()) {
    const classifier = await TextClassifier.createFromModelPath(wasm, `/files/${at}`);
    const times = new Float64Array(texts.length);
    const scores = texts.map((text, row) => {
      const start = performance.now();
      const { categories } = classifier.classify(text).classifications[0];
      times[row] = performance.now() - start;
      return Object.fromEntries(categories.map((each) => [each.categoryName, each.score]));
    });
    classifier.close();
    answers.push({ scores, median_us: 1000 * times.sort()[times.length >> 1] });
  }
  return answers;
}
