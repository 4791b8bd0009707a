// ttyd: xterm.js on a real bash, where Control+A moves the caret and Enter cannot be taken back.
import { randomUUID } from 'node:crypto';
import { readdirSync } from 'node:fs';
import { role } from '../harness/agent.js';
import { freeAddress } from '../harness/stage.js';

async function start(stage) {
  stage.write('files/pears.txt', 'Williams\nBosc\nComice\n');
  const { port, url: origin } = await freeAddress();
  // It is the user's own shell, so it is at an address that only this run knows.
  const path = `/${randomUUID()}`;
  const flags = ['--interface=127.0.0.1', `--port=${port}`, `--base-path=${path}`, '--check-origin', '--writable'];
  const url = `${origin}${path}/`;
  await stage.start(url, 'ttyd', [...flags, `--cwd=${stage.path('files')}`, 'bash', '--norc']);
  const names = () => readdirSync(stage.path('files'));
  return { url, data: () => Object.fromEntries(names().map(name => [name, stage.read(`files/${name}`)])) };
}

const terminal = role('textbox', 'Terminal input');

/** @type {import('../harness/task.js').Application} */
export default {
  needs: { from: 'conda', packages: ['ttyd=1.7.7'] },
  start,
  tasks: {
    'run-commands': {
      goal: 'Sort pears.txt into sorted.txt, then add a line with quotes to it.',
      async perform(agent) {
        await agent.type(terminal, 'sort pears.txt > sorted.txt', { submit: true });
        await agent.type(terminal, `echo 'the "best" three' >> sorted.txt`, { submit: true });
      },
      change(files) {
        files['sorted.txt'] = 'Bosc\nComice\nWilliams\nthe "best" three\n';
      },
    },

    'finish-line': {
      goal: 'Begin a command, finish it in a second call, and run it.',
      async perform(agent) {
        await agent.type(terminal, 'head -1 pears.txt');
        await agent.type(terminal, ' > first.txt', { slowly: true, submit: true });
      },
      change(files) {
        files['first.txt'] = 'Williams\n';
      },
    },

    interrupt: {
      goal: 'Give up a half-typed rm with Control+C, and copy the file instead.',
      async perform(agent) {
        await agent.type(terminal, 'rm pears.txt');
        await agent.press('Control+c');
        await agent.type(terminal, 'cp pears.txt spare.txt', { submit: true });
      },
      change(files) {
        files['spare.txt'] = files['pears.txt'];
      },
    },
  },
};
