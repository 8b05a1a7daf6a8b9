// Uses the demo page as a person would, and returns what it showed after each step.

import { copyFile } from "node:fs/promises";
import { pathToFileURL } from "node:url";

export default async function (page, { root, files, scratch, text, marked }) {
  const shown = {};
  async function note(step) {
    await page.waitForSelector('body[aria-busy="false"]');
    shown[step] = await page.evaluate(whatIsShown);
  }
  async function choose(file) {
    const chooser = page.waitForEvent("filechooser");
    await page.click("#choose");
    await (await chooser).setFiles(file);
  }

  await page.goto("/web/");
  await note("opened");
  await page.click("#examples button:last-child");
  await note("example");
  await page.fill("#text", text);
  await note("typed");
  await choose(files.damaged);
  await note("refused");
  await page.fill("#text", " \n");
  await note("blank");
  const pasteWasUnanswered = await page.evaluate(typeDuringPaste, text);
  await note("pasted");
  shown.pasted.pasteWasUnanswered = pasteWasUnanswered;
  await page.keyboard.insertText("很好，不行。".repeat(50_000));
  await note("too long");

  // One path with new content each time, as after converting again.
  for (const name of ["multi-label", "markup", "sentence", "aspect"]) {
    await copyFile(files[name], scratch);
    await choose(scratch);
    await note(name);
    if (name !== "sentence") continue;
    await page.fill("#text", "\u{10ffff}");
    await note("unknown");
    await page.fill("#text", text);
  }
  await page.fill("#aspect", "房间");
  await note("aspect named");
  await page.fill("#aspect", "早餐");
  await note("aspect absent");
  await choose(files.tagger);
  await page.fill("#text", marked);
  await note("own tagger");

  const missing = { packages: "**/node_modules/**", wasm: "**/*.wasm", model: "**/model.tflite" };
  for (const [part, pattern] of Object.entries(missing)) {
    await page.route(pattern, (route) => route.fulfill({ status: 404 }));
    await page.reload();
    await note(`no ${part}`);
    await page.unrouteAll();
  }
  await page.goto(pathToFileURL(`${root}/web/index.html`).href);
  await note("no server");
  return shown;
}

function whatIsShown() {
  const words = (id) => document.getElementById(id).textContent;
  const rows = [...document.querySelectorAll(".score")];
  const score = (row) => row.querySelector(".bar").ariaValueNow / 100;
  return {
    status: words("status"),
    error: words("error"),
    model: words("model"),
    finder: words("finder"),
    text: document.getElementById("text").value,
    copy: words("marks"),
    marks: [...document.querySelectorAll("mark")].map((x) => [x.textContent, x.dataset.label]),
    listed: [...document.querySelectorAll("#terms li")].map((item) => item.textContent),
    chosenFiles: document.getElementById("file").files.length,
    scores: Object.fromEntries(rows.map((row) => [row.firstChild.textContent, score(row)])),
  };
}

/** Whether the page got to the typing before it had answered the paste. */
async function typeDuringPaste(text) {
  const enter = (value) => {
    const field = Object.assign(document.getElementById("text"), { value });
    field.dispatchEvent(new Event("input"));
  };
  enter("很好，不行。".repeat(8000));
  await new Promise((resolve) => setTimeout(resolve));
  const unanswered = document.body.ariaBusy === "true";
  enter(text);
  return unanswered;
}
