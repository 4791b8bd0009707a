// Opens a trace in the viewer that comes with playwright-core, picks a step, and prints what the viewer shows.
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { extname } from 'node:path';
import { chromium } from 'playwright-core';

const [executablePath, trace, step] = process.argv.slice(2);
const viewer = new URL('lib/vite/traceViewer/', import.meta.resolve('playwright-core/package.json'));
const types = { '.html': 'text/html', '.js': 'text/javascript', '.css': 'text/css' };
const server = createServer(async ({ url }, response) => {
  const [path] = url.split('?');
  const body = await readFile(path === '/trace.zip' ? trace : new URL(`.${path}`, viewer)).catch(() => '');
  response.writeHead(body ? 200 : 404, { 'content-type': types[extname(path)] ?? '', 'content-length': body.length }).end(body);
});
await new Promise(done => server.listen(0, '127.0.0.1', done));
const origin = `http://127.0.0.1:${server.address().port}`;

const browser = await chromium.launch({ executablePath });
const page = await browser.newPage();
page.setDefaultTimeout(60_000);
try {
  await page.goto(`${origin}/index.html?trace=${origin}/trace.zip`);
  await page.getByRole('treeitem').filter({ hasText: step }).click();
  const snapshot = page.frameLocator('iframe.snapshot-visible');
  const marked = snapshot.locator('button[__playwright_target__]');
  console.log('marked:', await marked.evaluate(button => `${button.innerText}, ${getComputedStyle(button).color}`));
  console.log('value:', await snapshot.getByLabel('Code').inputValue());
  console.log('frame:', await snapshot.frameLocator('iframe >> nth=1').locator('p').innerText());
  console.log('picture:', await page.locator('.film-strip-frame').first().isVisible());
  for (const name of ['Errors', 'Console', 'Network']) {
    await page.getByRole('tab', { name }).click();
    console.log(await page.locator('body').innerText());
  }
} finally {
  await browser.close();
  server.close();
}
