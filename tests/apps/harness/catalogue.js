// The applications in ../apps, and their tasks.
import { readdirSync } from 'node:fs';
import { basename } from 'node:path';
import { SetupError } from './install.js';

async function allTasks() {
  const entries = [];
  for (const file of readdirSync(new URL('../apps', import.meta.url))) {
    const app = basename(file, '.js');
    const { default: application } = await import(`../apps/${file}`);
    for (const [name, task] of Object.entries(application.tasks)) entries.push({ id: `${app}/${name}`, app, application, task });
  }
  return entries;
}

/** No names choose every task. @param {string[]} names of applications, or as in `django/new-book` */
export async function chooseTasks(names) {
  const entries = await allTasks();
  const named = name => entries.filter(({ id, app }) => name === id || name === app);
  const unknown = names.find(name => named(name).length === 0);
  if (unknown !== undefined) {
    const list = entries.map(({ id, task }) => `  ${id}: ${task.goal}`).join('\n');
    throw new SetupError(`There is no application or task "${unknown}". The tasks are:\n${list}`);
  }
  return names.length ? names.flatMap(named) : entries;
}
