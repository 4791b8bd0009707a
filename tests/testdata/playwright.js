// Prints what playwright-core makes of each script.
import { chromium } from 'playwright-core';

const [executablePath, url, scripts] = process.argv.slice(2);
const browser = await chromium.launch({ executablePath });
const results = [];
for (const script of JSON.parse(scripts)) {
  const page = await (await browser.newContext({ hasTouch: script.includes('.tap(') })).newPage();
  page.setDefaultTimeout(10_000);
  await page.goto(url);
  results.push(JSON.stringify(await new Function(`return async page => { ${script} }`)()(page).catch(String)));
  await page.context().close();
}
console.log(JSON.stringify(results));
await browser.close();
