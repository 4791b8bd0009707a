// Runs whole tasks in real applications; see docs/apps.md. Arguments choose tasks: `node run.js gitea django/new-order`.
import { mkdirSync, writeFileSync } from 'node:fs';
import { constants } from 'node:os';
import { join, relative } from 'node:path';
import { engineFlags } from './harness/browser.js';
import { chooseTasks } from './harness/catalogue.js';
import { bin, install, SetupError } from './harness/install.js';
import { Stage } from './harness/stage.js';
import { runTask } from './harness/task.js';

/** The stage in use, which an interrupt must still clear. */
let stage;
let interrupted = false;
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
  process.on(signal, async () => {
    interrupted = true;
    await stage?.close();
    process.exit(128 + constants.signals[signal]);
  });
}

async function passes({ id, application, task }, installed) {
  const log = join(bin, 'apps', 'logs', `${id.replace('/', '.')}.log`);
  writeFileSync(log, `${task.goal}\n\n`);
  stage = new Stage(installed, log);
  const began = Date.now();
  try {
    await runTask(application, task, stage);
    console.log(`ok    ${id} (${Math.round((Date.now() - began) / 1000)} s)`);
    return true;
  } catch (error) {
    const details = [task.goal, error.message.slice(0, 3000), `Every call and reply: ${relative('.', log)}`].join('\n');
    if (!interrupted) console.log(`FAIL  ${id}\n${details.replace(/^/gm, '      ')}`);
    return false;
  } finally {
    await stage.close();
  }
}

try {
  const chosen = await chooseTasks(process.argv.slice(2));
  engineFlags();
  mkdirSync(join(bin, 'apps', 'logs'), { recursive: true });
  const folders = new Map(chosen.map(({ app, application }) => [app, install(app, application)]));
  let passed = 0;
  for (const entry of chosen) if (!interrupted && (await passes(entry, folders.get(entry.app)))) passed++;
  console.log(`${passed} of ${chosen.length} tasks passed`);
  process.exitCode = passed === chosen.length ? 0 : 1;
} catch (error) {
  if (!(error instanceof SetupError)) throw error;
  console.error(error.message);
  process.exitCode = 2;
}
