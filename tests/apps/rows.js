// From one chore to two hundred: an agent adds one book in Django's admin, and `mcp-extension run --each` adds the rest.
import assert from 'node:assert/strict';
import { writeFileSync, writeSync } from 'node:fs';
import { availableParallelism, loadavg } from 'node:os';
import { join } from 'node:path';
import django from './apps/django.js';
import { Agent, ref, role } from './harness/agent.js';
import { connect, findChromium } from './harness/browser.js';
import { bin, install } from './harness/install.js';
import { logs, onStage, suite } from './harness/suite.js';

const count = Number(process.env.ROWS || 200);
const authors = ['Ann Leeson', 'Ann Lee', 'Bo Chen', 'Carmen Ruiz', 'Dev Patel'];
const bindings = { hard: 'Hardback', soft: 'Paperback' };
const books = Array.from({ length: count }, (_, i) => ({
  name: `Tales; "part" ${i + 1}, déjà vu`,
  author: (i % authors.length) + 1,
  binding: Object.keys(bindings)[i % 2],
}));

/** Leaves add-book.js, the login in state.json, and open-form.js: saving a book brings the empty form for the next. */
async function teach(stage, site) {
  const client = await connect(stage, ['--caps=storage']);
  const agent = new Agent(client, entry => writeSync(stage.log, `${entry}\n\n`));
  await agent.navigate(site.url);
  await agent.type(role('textbox', 'Username:'), 'librarian');
  const home = await agent.type('#id_password', site.password, { submit: true });
  await agent.call('storage_state', { filename: 'state.json' });
  const list = await agent.click(ref(home, 'link "Books"'));
  const [, address] = (await agent.click(ref(list, 'link "Add book"'))).match(/Page URL: (.*)/);

  await agent.navigate(address);
  const form = await agent.snapshot();
  await agent.type(ref(form, 'textbox "Name'), 'Wet Roads');
  await agent.select(ref(form, 'combobox "Binding'), 'Hardback');
  await agent.select(ref(form.slice(form.indexOf('Author:')), 'combobox'), 'Ann Lee');
  await agent.click(ref(form, 'button "Save and add another"'));
  const parameters = { title: 'Wet Roads', binding: 'Hardback', author: 'Ann Lee' };
  await agent.call('save_flow', { filename: 'add-book.js', steps: 4, parameters });
  stage.write('workspace/open-form.js', `export default ({ page }) => page.goto('${address}')`);
  await client.close();
}

/** As a spreadsheet saves it where the comma is the decimal mark. */
function spreadsheet() {
  const rows = books.map(
    ({ name, author, binding }) => `"${name.replaceAll('"', '""')}";${authors[author - 1]};${bindings[binding]}`,
  );
  return `\ufeff${['Title;Author;Binding', ...rows, ';;'].join('\r\n')}\r\n`;
}

async function enterRows(stage) {
  const site = await django.start(stage);
  await teach(stage, site);
  const expected = await site.data();
  for (const [i, book] of books.entries()) expected.book[152 + i] = { ...expected.book[151], ...book };

  const browser = [
    '--launch',
    '--headless',
    '--isolated',
    `--executable-path=${findChromium()}`,
    `--proxy-server=${stage.deadEnd}`,
  ];
  const flow = [
    'workspace/add-book.js',
    '--each',
    stage.write('books.csv', spreadsheet()),
    '--storage-state=workspace/state.json',
    '--init-page=workspace/open-form.js',
  ];
  const run = () => stage.run(join(bin, 'mcp-extension'), ['run', ...flow, ...browser]);
  const began = performance.now();
  const progress = await run();
  const seconds = (performance.now() - began) / 1000;
  const load = loadavg()[0].toFixed(1);
  writeSync(stage.log, progress);
  await run(); // It must find nothing left to do.
  assert.deepEqual(await site.data(), expected);

  const times = [...progress.matchAll(/\(([\d.]+) s\)/g)].map(([, time]) => Number(time)).sort((a, b) => a - b);
  console.log(stage.read('workspace/add-book.js'));
  console.log(`${count} rows are in the database, each once, after ${seconds.toFixed(1)} s with the browser's start`);
  console.log(
    `${(seconds / count).toFixed(2)} s a row, median ${times[count >> 1]} s; load ${load} on ${availableParallelism()} cores`,
  );
  return true;
}

await suite(() => {
  const log = join(logs, 'rows.log');
  writeFileSync(log, '');
  return onStage(install('django', django), log, enterRows);
});
