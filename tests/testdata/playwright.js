// Prints what playwright-core makes of each script.
import { chromium } from 'playwright-core';

const [executablePath, url, scripts] = process.argv.slice(2);
const browser = await chromium.launch({ executablePath });
const results = [];
for (const script of JSON.parse(scripts)) {
  const page = await browser.newPage();
  await page.goto(url);
  results.push(JSON.stringify(await new Function(`return async page => { ${script} }`)()(page)));
  await page.close();
}
console.log(JSON.stringify(results));
await browser.close();
