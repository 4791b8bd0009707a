// What is measured. Each step is checked, outside the timed part, against what the page says happened.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { ELEMENTS_PER_ROW, textsOfRow } from './site.js';

/** The median time of a step, after one run to warm up. A step may return a check, which is not timed. */
async function median(runs, step, before = async () => {}) {
  const times = [];
  for (let run = 0; run <= runs; run++) {
    await before();
    const start = performance.now();
    const check = await step(run);
    times.push(performance.now() - start);
    await check?.();
  }
  return times.slice(1).sort((a, b) => a - b)[runs >> 1];
}

function checkWhole(snapshot, elements) {
  const shown = new Set(snapshot.match(/[A-Z][a-z]+ \d+|\d+\.50 EUR/g));
  for (let n = 0; n < elements / ELEMENTS_PER_ROW; n++)
    for (const text of textsOfRow(n)) assert(shown.has(text), `${text} is lost`);
}

const table = (site, elements) => `${site.url}/table?elements=${elements}`;

const clickOn = (elements, runs) => async (subject, site) => {
  const button = subject.ref(await subject.navigate(table(site, elements)), 'Count');
  return median(runs, async run => {
    const reply = await subject.click(button);
    return () => site.expect(`click ${run + 1}`).then(() => assert(reply.includes(`Clicked ${run + 1}`), reply));
  });
};

const snapshotOf = (elements, runs) => async (subject, site) => {
  await subject.navigate(table(site, elements));
  return median(runs, async () => {
    const snapshot = await subject.snapshot();
    return () => checkWhole(snapshot, elements);
  });
};

async function addTodos(subject, site, page) {
  const entry = subject.ref(page, 'What needs');
  let seen;
  for (const todo of ['Milk', 'Bread', 'Tea']) seen += await subject.submit(entry, todo, todo === 'Tea');
  const reply = await subject.click(subject.ref(seen, 'Toggle Tea'));
  return async () => {
    for (const left of [1, 2, 3, 2]) await site.expect(`${left} items left`);
    assert(reply.includes('2 items left'), reply);
  };
}

const procField = (pid, file, pattern) => Number(readFileSync(`/proc/${pid}/${file}`, 'utf8').match(pattern)[1]);
const sum = numbers => numbers.reduce((a, b) => a + b);

/** [label, unit, measure], in the order in which they run on one connection. */
export const compared = [
  [
    'Process start to the `initialize` reply',
    'ms',
    subject =>
      median(
        7,
        () => subject.connect(),
        () => subject.client.close(),
      ),
  ],
  ['Default tool list', 'KB', async subject => JSON.stringify((await subject.client.listTools()).tools).length / 1000],
  ['A click that changes text and sends a beacon', 'ms', clickOn(0, 15)],
  [
    'Typing a line into a field',
    'ms',
    async (subject, site) => {
      const field = subject.ref(await subject.navigate(table(site, 0)), 'Note');
      return median(15, async run => {
        await subject.type(field, `This is line number ${run}.`);
        return () => site.expect(`This is line number ${run}.`);
      });
    },
  ],
  [
    'Navigating to a 500-element page, with its snapshot',
    'ms',
    (subject, site) =>
      median(15, async run => {
        const snapshot = await subject.navigate(`${table(site, 500)}&run=${run}`);
        return () => checkWhole(snapshot, 500);
      }),
  ],
  [
    'Adding three todos and ticking one',
    'ms',
    (subject, site) => {
      let page;
      const open = async () => {
        page = await subject.navigate(`${site.url}/todos`);
      };
      return median(5, () => addTodos(subject, site, page), open);
    },
  ],
  [
    'Bytes read for that task, with the first snapshot',
    'KB',
    async (subject, site) => {
      subject.bytesRead = 0;
      await (await addTodos(subject, site, await subject.navigate(`${site.url}/todos`)))();
      return subject.bytesRead / 1000;
    },
  ],
  ['Snapshot of 500 elements', 'ms', snapshotOf(500, 15)],
  ['Snapshot of 5,000 elements', 'ms', snapshotOf(5000, 7)],
  ['Size of that snapshot', 'KB', async subject => Buffer.byteLength(await subject.snapshot()) / 1000],
  [
    'Resident memory, without the browser',
    'MB',
    subject => sum(subject.pids().map(pid => procField(pid, 'status', /VmRSS:\s*(\d+)/))) / 1024,
  ],
  [
    'Of that, private memory and not mapped files',
    'MB',
    subject => sum(subject.pids().map(pid => procField(pid, 'status', /RssAnon:\s*(\d+)/))) / 1024,
  ],
  ['Snapshot of 20,000 elements', 'ms', snapshotOf(20_000, 5)],
  ['A click on a 50,000-element page', 'ms', clickOn(50_000, 3)],
];

/** The same call on 10,000 elements and on ten times as many. Its reply must show that it got to the last row. */
const tenfold = (label, tool, args, sign) =>
  [10_000, 100_000].map(elements => [
    `${label}, ${elements.toLocaleString('en')} elements`,
    'ms',
    async (subject, site) => {
      await subject.navigate(table(site, elements));
      const last = elements / ELEMENTS_PER_ROW - 1;
      return median(3, async () => {
        const reply = await subject.call(tool, args(last));
        return () => assert(reply.includes(`${sign} ${last}`), reply.slice(-300));
      });
    },
  ]);

export const relayOnly = [
  ...tenfold('A snapshot', 'browser_snapshot', () => ({}), 'Ship'),
  ...tenfold('A search', 'browser_find', last => ({ text: `Customer ${last}` }), 'Order'),
  ...tenfold('Markdown', 'browser_read', () => ({ all: true }), 'Customer'),
  ...tenfold('A table as CSV', 'browser_read', () => ({ target: 'table', format: 'csv' }), 'Customer'),
  [
    'CPU time of relay, host and extension in 10 idle seconds',
    'ms',
    async (subject, site) => {
      await subject.navigate(table(site, 0));
      await sleep(10_000); // The garbage of the large pages is collected first.
      const pids = [...subject.pids(), ...subject.extensionPids()];
      const ticks = () => sum(pids.flatMap(pid => [13, 14].map(field => procField(pid, 'stat', `^(?:\\S+ ){${field}}(\\d+)`))));
      const before = ticks();
      await sleep(10_000);
      return (ticks() - before) * 10;
    },
  ],
  [
    'A snapshot that reconnects after idle',
    'ms',
    async (subject, site) => {
      await subject.client.close();
      await subject.connect('--idle-timeout=50');
      await subject.navigate(table(site, 0));
      const reconnect = async () => {
        const reply = await subject.snapshot();
        return () => assert(reply.includes('connected again') && reply.includes('"Count"'), reply);
      };
      return median(15, reconnect, () => sleep(300));
    },
  ],
];
