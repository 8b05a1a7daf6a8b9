// main.js SCRIPT: serves a folder and hands a Chromium page to the script's default function.
// Reads {root, files, ...} as JSON, and writes what the function returns. The server gives
// `files[name]` at /files/name.

import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { once } from "node:events";
import { extname, join } from "node:path";
import { json } from "node:stream/consumers";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const TYPES = {
  ".css": "text/css",
  ".html": "text/html",
  ".js": "text/javascript",
  ".wasm": "application/wasm",
};
// With these, performance.now() ticks every 5 µs and not every 100.
const ISOLATED = {
  "Cross-Origin-Opener-Policy": "same-origin",
  "Cross-Origin-Embedder-Policy": "require-corp",
};

const request = await json(process.stdin);
const { default: script } = await import(pathToFileURL(process.argv[2]));

await using server = createServer(async ({ url }, response) => {
  const path = new URL(url, "http://localhost").pathname.replace(/\/$/, "/index.html");
  const file = request.files?.[path.replace("/files/", "")] ?? join(request.root, path);
  const content = await readFile(file).catch(() => null);
  const type = TYPES[extname(file)] ?? "application/octet-stream";
  response.writeHead(content ? 200 : 404, { "Content-Type": type, ...ISOLATED }).end(content);
});
await once(server.listen(0, "127.0.0.1"), "listening");
await using browser = await chromium.launch({
  executablePath: process.env.CHROMIUM,
  args: ["--disable-background-networking", "--disable-component-update", "--disable-quic"],
});
const page = await browser.newPage({ baseURL: `http://127.0.0.1:${server.address().port}` });
console.log(JSON.stringify(await script(page, request)));
