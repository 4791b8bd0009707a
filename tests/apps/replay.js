// Saves each task of `make apps` as a flow, and runs that on fresh data; see docs/flows.md. Arguments choose tasks, as for run.js.
import assert from 'node:assert/strict';
import { writeFileSync, writeSync } from 'node:fs';
import { join, relative } from 'node:path';
import { Agent } from './harness/agent.js';
import { connect } from './harness/browser.js';
import { chooseTasks } from './harness/catalogue.js';
import { eventually } from './harness/eventually.js';
import { install } from './harness/install.js';
import { logs, onStage, suite } from './harness/suite.js';

const rounds = Number(process.env.ROUNDS || 10);

/** Starts the application with fresh data, and a browser on it. Each start has another address and password. */
async function begin(application, stage) {
  const site = await application.start(stage);
  const client = await connect(stage, [`--secrets=${stage.write('secrets.env', `PASSWORD=${site.password ?? 'not-needed'}\n`)}`]);
  const agent = new Agent(client, entry => writeSync(stage.log, `${entry}\n\n`));
  await agent.call('tabs', { action: 'list' });
  await agent.call('tabs', { action: 'new', url: site.url });
  return { site, agent, judge: new Agent(client, () => {}), args: { url: new URL(site.url).href } };
}

async function save({ application, task }, stage) {
  const { site, agent, args } = await begin(application, stage);
  await task.perform(agent, site);
  await agent.call('save_flow', { filename: 'flow.js', parameters: args });
  return stage.read('workspace/flow.js');
}

async function replay({ application, task }, source, stage) {
  const { site, agent, judge, args } = await begin(application, stage);
  const expected = await eventually(() => site.data(judge));
  task.change?.(expected);
  await agent.call('run_code_unsafe', { filename: stage.write('workspace/flow.js', source), args });
  await eventually(async () => assert.deepEqual(await site.data(judge), expected));
}

await suite(async () => {
  const chosen = await chooseTasks(process.argv.slice(2));
  let whole = 0;
  for (const entry of chosen) {
    const installed = install(entry.app, entry.application);
    const name = join(logs, `${entry.id.replace('/', '.')}.flow`);
    const log = `${name}.log`;
    const failures = [];
    const attempt = work => onStage(installed, log, work).catch(error => void failures.push(error.message.slice(0, 1500)));
    writeFileSync(log, `${entry.task.goal}\n\n`);
    const source = await attempt(stage => save(entry, stage));
    if (source) writeFileSync(`${name}.js`, source);
    for (let round = 0; source && round < rounds; round++) await attempt(stage => replay(entry, source, stage));
    console.log(
      `${failures.length ? 'FAIL' : 'ok  '}  ${entry.id}: ${source ? `${rounds - failures.length} of ${rounds}` : 'not saved'}`,
    );
    if (failures.length) console.log(`${failures[0]}\nEvery call and reply: ${relative('.', log)}`.replace(/^/gm, '      '));
    else whole++;
  }
  console.log(`${whole} of ${chosen.length} flows replayed every time`);
  return whole === chosen.length;
});
