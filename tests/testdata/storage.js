// Saves or loads a storage state with playwright-core.
import { chromium } from 'playwright-core';

const [executablePath, url, verb, path, copy] = process.argv.slice(2);
const browser = await chromium.launch({ executablePath });
const page = await browser.newPage(verb !== 'save' ? { storageState: path } : {});
await page.goto(verb === 'databases' ? url : `${url}/me`);
if (verb === 'save') {
  await page.evaluate("document.cookie = 'from=playwright'; localStorage.theme = 'dark'");
  await page.context().storageState({ path });
} else if (verb === 'databases') {
  console.log(await page.evaluate('describeDatabase()'));
  await page.context().storageState({ path: copy, indexedDB: true });
} else console.log(await page.evaluate('document.body.innerText + localStorage.theme'));
await browser.close();
