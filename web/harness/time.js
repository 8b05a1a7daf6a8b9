// The median call in microseconds, on the demo page's own runtime.

export default async function (page, { texts }) {
  await page.goto("/web/");
  await page.waitForSelector('body[aria-busy="false"]');
  return page.evaluate(medianCall, texts);
}

async function medianCall(texts) {
  const { load } = await import("tfsent");
  const model = await load("/files/model");

  // The clock ticks every 5 µs, so each text gets its mean over the rounds.
  async function meansOver(milliseconds) {
    const sums = new Float64Array(texts.length);
    let rounds = 0;
    for (const end = performance.now() + milliseconds; performance.now() < end; rounds++) {
      for (let i = 0; i < texts.length; i++) {
        const start = performance.now();
        await (model.findsTerms ? model.find(texts[i]) : model.predict(texts[i]));
        sums[i] += performance.now() - start;
      }
    }
    return sums.map((sum) => (1000 * sum) / rounds);
  }
  const median = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];

  await meansOver(1500); // V8 optimizes the WebAssembly while it runs.
  // Short spells, so that a pause of the process spoils few of them.
  const spells = [];
  while (spells.length < 9) spells.push(median(await meansOver(200)));
  return median(spells);
}
