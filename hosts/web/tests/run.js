// Serves the working folder on the loopback address, and drives Chromium over it.
//
//     run.js trace|bench|helper FILE [LEVEL]           one of in-browser.js's functions
//     run.js guide PICTURE                             the guide's main.js
//     run.js page CHARACTER CLIP PICTURE DOWNLOAD      the page, as a visitor would use it
import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { basename, extname, join } from "node:path";

import { chromium } from "playwright-core";

const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".wasm": "application/wasm" };
const PAGES = { "/empty.html": "", "/guide.html": '<body style="margin: 0"><script type="module" src="built/main.js"></script>' };
const [command, ...files] = process.argv.slice(2);

const server = createServer(async (request, response) => {
  // The guide's bundle looks for the module where a bundler would have put it.
  const path = new URL(request.url, "http://localhost").pathname.replace(/^\/(built\/)?(?=akimbo_bg)/, "/built/");
  const body = PAGES[path] ?? (await readFile(join(".", path)).catch(() => undefined));
  // The last two give timers their full precision.
  response.writeHead(body === undefined ? 404 : 200, {
    "content-type": TYPES[extname(path)] ?? "application/octet-stream",
    "cross-origin-opener-policy": "same-origin",
    "cross-origin-embedder-policy": "require-corp",
  });
  response.end(body);
});
await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
const site = `http://127.0.0.1:${server.address().port}`;
const browser = await chromium.launch({
  executablePath: execSync("command -v chromium").toString().trim(),
  args: ["--enable-unsafe-swiftshader", "--disable-quic", "--disable-background-networking", "--disable-component-update"],
});

async function visit(page, [character, clip, picture, download]) {
  const requests = [];
  page.context().on("request", (request) => requests.push(request));
  const idle = () => page.waitForSelector("#download:enabled");
  const drop = async (selector, name, bytes) => {
    const dataTransfer = await page.evaluateHandle(([name, base64]) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0))], name));
      return transfer;
    }, [name, bytes.toString("base64")]);
    await page.dispatchEvent(selector, "drop", { dataTransfer });
  };
  await page.goto(`${site}/index.html`);
  await idle();
  await page.waitForTimeout(2000);
  await page.screenshot({ path: picture });

  await drop("canvas", "<b>notes.glb", Buffer.from("not a model"));
  assert.match(await page.textContent("#status.error"), /<b>notes\.glb/);
  assert.equal(await page.textContent("#character-name"), "sim.glb");
  for (const [kind, file] of [["character", character], ["clip", clip]]) {
    await drop("canvas", basename(file), await readFile(file));
    await page.waitForSelector(`#${kind}-name:text-is("${basename(file)}")`);
  }
  await idle();
  await page.check("#paused");
  await page.fill("#weight", "0.6");
  await page.waitForSelector('#weight-value:text-is("0.60")');
  await page.screenshot({ path: picture.replace(".png", "-dropped.png") });
  const [saved] = await Promise.all([page.waitForEvent("download"), page.click("#download")]);
  await saved.saveAs(download);
  await idle();
  assert.equal(await page.textContent("#status"), "");
  for (const request of requests) {
    assert.ok(request.method() === "GET" && new URL(request.url()).origin === site && !request.url().includes("?"), request.url());
  }
}

try {
  const page = await browser.newPage({ viewport: { width: 1200, height: 675 } });
  page.setDefaultTimeout(240_000);
  page.on("pageerror", (error) => {
    console.error(error);
    process.exitCode = 1;
  });
  if (command === "page") {
    await visit(page, files);
  } else if (command === "guide") {
    await page.goto(`${site}/guide.html`);
    await page.waitForSelector("canvas");
    await page.evaluate(async () => {
      for (let frame = 0; frame < 30; frame++) await new Promise(requestAnimationFrame);
    });
    await page.screenshot({ path: files[0] });
  } else {
    await page.goto(`${site}/empty.html`);
    const lines = await page.evaluate(async ([name, ...rest]) => (await import("/built/in-browser.js"))[name](...rest), [command, ...files]);
    for (const line of lines) console.log(line);
  }
} finally {
  await browser.close();
  server.close();
}
