// What an application and a task are, and how one is run.
import assert from 'node:assert/strict';
import { writeSync } from 'node:fs';
import { Agent } from './agent.js';
import { connect, engine } from './browser.js';
import { eventually } from './eventually.js';

/**
 * @typedef {object} Application
 * @property {{from: 'conda' | 'debian', packages: string[]}} [needs] what it takes beyond package.json
 * @property {(stage: import('./stage.js').Stage) => Promise<Site>} start starts it with fresh data
 * @property {Record<string, Task>} tasks
 *
 * @typedef {object} Site A running application. It may carry more for its tasks, such as a password.
 * @property {string} url where a task begins
 * @property {(judge: Agent) => any} data all that the application holds and a task might change, read from the application
 *
 * @typedef {object} Task
 * @property {string} goal what the user asked for
 * @property {(agent: Agent, site: Site) => Promise<unknown>} perform does it with the tools, and returns the answer, if any
 * @property {(data: any) => void} [change] edits a copy of the starting data into what must be there afterwards
 * @property {string} [answer] what `perform` must return
 */

/**
 * Throws unless the task made its change, and no other.
 * @param {Application} application
 * @param {Task} task
 * @param {import('./stage.js').Stage} stage
 */
export async function runTask(application, task, stage) {
  await stage.open();
  const site = await application.start(stage);
  const client = await connect(stage);
  const agent = new Agent(client, entry => writeSync(stage.log, `${entry}\n\n`));
  const judge = new Agent(client, () => {});
  await agent.call('tabs', { action: 'list' });
  await agent.call('tabs', { action: 'new', url: site.url });

  const expected = await eventually(() => site.data(judge));
  task.change?.(expected);
  const answer = await task.perform(agent, site);

  await eventually(async () => assert.deepEqual(await site.data(judge), expected));
  if (task.answer) assert.equal(answer, task.answer);
  if (engine === 'chromium') assert.match(await judge.command('windows'), /\(current\).*hidden/, 'the tab did not stay hidden');
}
