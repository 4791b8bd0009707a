// The tasks of `make apps`, in time and bytes. `node apps.js django gitea/file-issue` runs some of them.
import assert from 'node:assert/strict';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { Agent } from '../apps/harness/agent.js';
import { connect, findChromium, serve } from '../apps/harness/browser.js';
import { chooseTasks } from '../apps/harness/catalogue.js';
import { eventually } from '../apps/harness/eventually.js';
import { bin, install } from '../apps/harness/install.js';
import { Stage } from '../apps/harness/stage.js';
import { playwrightMCP } from './subjects.js';

const REF = /^(f\d+)?e\d+$/;

/** Counts what a model would have to read and wait for. */
class Meter extends Agent {
  ms = 0;
  seen = '';
  page = '';
  known = '';

  constructor(client, stage) {
    super(client, entry => writeFileSync(stage.log, `${entry}\n\n`));
    this.stage = stage;
  }

  async #unmetered(tool, args) {
    const reply = await super.call(tool, args);
    const linked = reply.match(/\[Snapshot\]\((.*)\)/);
    return linked ? reply + readFileSync(resolve(this.stage.path('workspace'), linked[1]), 'utf8') : reply;
  }

  async #metered(tool, args) {
    const start = performance.now();
    try {
      const reply = await this.#unmetered(tool, args);
      this.seen += reply;
      return reply;
    } finally {
      this.ms += performance.now() - start;
    }
  }

  /** A task may know any ref of the page, but pays for the search if no reply has shown it. */
  async call(tool, args = {}) {
    if (tool === 'snapshot' && !Object.keys(args).length) return this.page; // The last reply has shown the page.
    for (const ref of JSON.stringify(args)
      .match(/\w+/g)
      ?.filter(word => REF.test(word)) ?? []) {
      const line = this.known.split('\n').find(line => line.includes(`[ref=${ref}]`));
      if (line && !this.seen.includes(`[ref=${ref}]`))
        await this.#metered('find', { text: line.match(/"(.+?)"/)?.[1] ?? `[ref=${ref}]` });
    }
    const reply = await this.#metered(tool, args);
    // With a depth, a snapshot is not taken as seen.
    this.page = await this.#unmetered('snapshot', { depth: 999 }).catch(() => '');
    this.known = `${this.page}\n${this.known}`;
    return `${reply}\n${this.page}`;
  }
}

const relay = mode => ({ title: mode, start: stage => connect(stage, [`--snapshot-mode=${mode}`]) });
const playwright = (title, ...flags) => ({
  title,
  start: stage =>
    serve(stage, process.execPath, [
      playwrightMCP,
      ...['--headless', '--isolated', '--no-sandbox', '--viewport-size=1280x900', `--executable-path=${findChromium()}`],
      ...[`--proxy-server=${stage.deadEnd}`, '--proxy-bypass=127.0.0.1', `--output-dir=${stage.path('output')}`, ...flags],
    ]),
});
const subjects = [
  relay('brief'),
  relay('diff'),
  playwright('Playwright MCP'),
  playwright('with no settling', '--timeout-settle=0'),
];

/** Returns nothing unless the application's data shows the task done. */
async function measure({ id, app, application, task }, subject) {
  const log = join(bin, 'apps', 'logs', `${id.replace('/', '.')}.${subject.title}.log`);
  writeFileSync(log, '');
  const stage = new Stage(install(app, application), log);
  try {
    await stage.open();
    const site = await application.start(stage);
    const client = await subject.start(stage);
    const [agent, judge] = [new Meter(client, stage), new Agent(client, () => {})];
    await judge.call('tabs', { action: 'list' });
    await judge.call('tabs', { action: 'new' });
    await agent.navigate(site.url);
    const expected = await eventually(() => site.data(judge));
    task.change?.(expected);
    const answer = await task.perform(agent, site);
    await eventually(async () => assert.deepEqual(await site.data(judge), expected), 5000);
    if (task.answer) assert.equal(answer, task.answer);
    return { ms: agent.ms, bytes: Buffer.byteLength(agent.seen) };
  } catch (error) {
    console.error(`${id}: ${subject.title}: ${error.message.slice(0, 200).replaceAll('\n', ' ')}`);
  } finally {
    await stage.close();
  }
}

const printRow = cells => console.log(`| ${cells.join(' | ')} |`);
const cell = figures => (figures ? `${(figures.ms / 1000).toFixed(1)} s, ${(figures.bytes / 1000).toFixed(1)} KB` : 'not done');

mkdirSync(join(bin, 'apps', 'logs'), { recursive: true });
printRow(['Task', ...subjects.map(({ title }) => title)]);
printRow(Array(subjects.length + 1).fill('---'));
const doneByAll = [];
for (const entry of await chooseTasks(process.argv.slice(2))) {
  const row = [];
  for (const subject of subjects) row.push(await measure(entry, subject));
  printRow([entry.id, ...row.map(cell)]);
  if (row.every(Boolean)) doneByAll.push(row);
}
const total = (column, field) => doneByAll.reduce((sum, row) => sum + row[column][field], 0);
printRow([
  `The ${doneByAll.length} that all finish`,
  ...subjects.map((_, at) => cell({ ms: total(at, 'ms'), bytes: total(at, 'bytes') })),
]);
