// Uses the page as a person would. Reads {url, chromium, jobs: [{model, cases}]} as JSON, and
// writes what the page showed for each case. A null model is the one that the page opens itself.
const { chromium } = require("playwright-core");

async function main() {
  const request = JSON.parse(require("node:fs").readFileSync(0, "utf8"));
  const browser = await chromium.launch({
    executablePath: request.chromium,
    args: ["--disable-background-networking", "--disable-component-update", "--disable-quic"],
  });
  try {
    const page = await browser.newPage();
    const idle = () => page.waitForSelector('body[aria-busy="false"]');
    await page.goto(request.url);
    await idle();
    const shown = [];
    for (const { model, cases } of request.jobs) {
      if (model) await page.setInputFiles("#file", model);
      await idle();
      const answers = [];
      for (const [text, aspect] of cases) {
        if (aspect !== null) await page.fill("#aspect", aspect);
        await page.fill("#text", text);
        await idle();
        answers.push(await page.$$eval("#scores label", (rows) =>
          Object.fromEntries(rows.map((row) => [row.firstChild.textContent, row.control.value]))));
      }
      shown.push({ answers, status: await page.textContent("#status") });
    }
    console.log(JSON.stringify(shown));
  } finally {
    await browser.close();
  }
}

main();
