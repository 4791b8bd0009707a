// JupyterLab: CodeMirror cells, a real kernel, menus and a file browser.
import { randomUUID } from 'node:crypto';
import { readdirSync } from 'node:fs';
import { ref, role, text } from '../harness/agent.js';
import { freeAddress } from '../harness/stage.js';

const cell = (source, index) => ({
  id: `c${index}`,
  cell_type: 'code',
  source,
  metadata: {},
  outputs: [],
  execution_count: null,
});
const notebook = {
  nbformat: 4,
  nbformat_minor: 5,
  metadata: { kernelspec: { name: 'python3', display_name: 'Python 3' } },
  cells: ['# Rainfall, in mm', 'print("to do")', '# Keep this note'].map(cell),
};

async function start(stage) {
  stage.write('files/rain.ipynb', JSON.stringify(notebook));
  stage.write('files/draft.txt', 'Gauge 4 leaks.\n');
  stage.write('files/draft-old.txt', 'Gauge 2 leaks.\n');
  const { port, url } = await freeAddress();
  const token = randomUUID();
  const config = {
    ServerApp: { ip: '127.0.0.1', port, root_dir: stage.path('files'), allow_root: true, open_browser: false },
    IdentityProvider: { token },
    LabApp: { news_url: null, check_for_updates_class: 'jupyterlab.NeverCheckForUpdate', extension_manager: 'readonly' },
  };
  stage.write(
    '.jupyter/lab/user-settings/@jupyterlab/apputils-extension/notification.jupyterlab-settings',
    '{"fetchNews": "false"}',
  );
  await stage.start(url, 'jupyter-lab', [`--config=${stage.write('config.json', JSON.stringify(config))}`, '--no-browser']);

  function content(name) {
    const saved = stage.read(`files/${name}`);
    if (!name.endsWith('.ipynb')) return saved;
    const whole = lines => [lines].flat().join('');
    return JSON.parse(saved).cells.map(({ source, outputs }) => [whole(source), ...outputs.map(output => whole(output.text))]);
  }
  const names = () => readdirSync(stage.path('files')).filter(name => !name.startsWith('.'));
  return { url: `${url}/lab?token=${token}`, data: () => Object.fromEntries(names().map(name => [name, content(name)])) };
}

const program = 'total = 0\nfor mm in [12, 30, 7]:\n    if mm > 10:\n        total += mm\nprint("wet", total)';

/** @type {import('../harness/task.js').Application} */
export default {
  needs: { from: 'conda', packages: ['jupyterlab=4.6.4', 'python=3.14.8'] },
  start,
  tasks: {
    'run-cell': {
      goal: 'In rain.ipynb, replace the second cell with a loop, run it, and save.',
      async perform(agent) {
        await agent.command('wait text rain.ipynb 60000');
        await agent.doubleClick(text('rain.ipynb'));
        await agent.command('wait text "| Idle" 60000');
        await agent.type(`getByRole('textbox').filter({ hasText: 'to do' })`, program);
        await agent.press('Control+Enter');
        await agent.waitFor('wet 42');
        await agent.press('Control+s');
      },
      change(files) {
        files['rain.ipynb'][1] = [program, 'wet 42\n'];
      },
    },

    'rename-file': {
      goal: 'Rename draft.txt to gauges.txt from its context menu.',
      async perform(agent) {
        await agent.command('wait text draft.txt 60000');
        const menu = await agent.click(text('draft.txt'), { button: 'right' });
        const field = await agent.click(ref(menu, 'menuitem "Rename'));
        await agent.type(ref(field, 'textbox'), 'gauges.txt', { submit: true });
      },
      change(files) {
        files['gauges.txt'] = files['draft.txt'];
        delete files['draft.txt'];
      },
    },

    terminal: {
      goal: 'Open a terminal, and count the words of draft.txt into words.txt.',
      async perform(agent) {
        await agent.command('wait text draft.txt 60000');
        await agent.click(role('menuitem', 'File'));
        await agent.click(text('New'));
        await agent.click(`getByRole('menuitem', { name: 'Terminal' })`);
        await agent.type(role('textbox', 'Terminal input'), 'cd files && wc -w < draft.txt > words.txt', { submit: true });
      },
      change(files) {
        files['words.txt'] = '3\n';
      },
    },
  },
};
