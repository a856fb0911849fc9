// Usage: node page.mjs LINK VIEW SELECTOR
// Opens the view five times, each in a new tab with an empty cache, and prints the seconds until the selector shows.
import { execSync } from "node:child_process";
import { chromium } from "playwright-core";

const [link, view, selector] = process.argv.slice(2);
const browser = await chromium.launch({
  executablePath: execSync("command -v chromium").toString().trim(),
  args: [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
  ],
});
const { origin, hash } = new URL(link);
const localStorage = [{ name: "token", value: hash.replace("#token=", "") }];
for (let round = 0; round < 5; round++) {
  const page = await browser.newPage({ storageState: { origins: [{ origin, localStorage }] } });
  const start = performance.now();
  await page.goto(`${origin}/#/${view}`);
  await page.waitForSelector(selector);
  console.log((performance.now() - start) / 1000);
  await page.close();
}
await browser.close();
