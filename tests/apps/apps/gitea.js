// Gitea: drawn menus, a Markdown field, and the Monaco editor with its workers.
import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { ref, role, text } from '../harness/agent.js';
import { freeAddress } from '../harness/stage.js';

const repository = 'grace/orchard';

const settings = (folder, port) => `
WORK_PATH = ${folder}
I_AM_BEING_UNSAFE_RUNNING_AS_ROOT = true
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = ${port}
DOMAIN = 127.0.0.1
OFFLINE_MODE = true
DISABLE_SSH = true
[security]
INSTALL_LOCK = true
[service]
DISABLE_REGISTRATION = true
[database]
DB_TYPE = sqlite3
[cron.update_checker]
ENABLED = false
`;

async function start(stage) {
  const { port, url } = await freeAddress();
  const config = `--config=${stage.write('app.ini', settings(stage.path('gitea'), port))}`;
  const password = randomUUID();
  const account = ['--username=grace', `--password=${password}`, '--email=grace@example.com', '--must-change-password=false'];
  await stage.run('gitea', [config, 'migrate']);
  await stage.run('gitea', [config, 'admin', 'user', 'create', ...account]);
  await stage.start(url, 'gitea', [config, 'web']);

  async function api(path, body) {
    const headers = { Authorization: `Basic ${btoa(`grace:${password}`)}`, 'Content-Type': 'application/json' };
    const response = await fetch(`${url}/api/v1/${path}`, { method: body ? 'POST' : 'GET', headers, body: JSON.stringify(body) });
    assert(response.ok, `Gitea answered ${response.status} for ${path}`);
    return response.json();
  }
  const repo = (path, body) => api(`repos/${repository}/${path}`, body);
  await api('user/repos', { name: 'orchard', auto_init: true, readme: 'Default' });
  await repo('contents/prune.py', { content: btoa('def prune(tree):\n    pass\n') });
  for (const name of ['bug report', 'bug', 'question']) await repo('labels', { name, color: '#336699' });
  await repo('issues', { title: 'Plan the harvest', body: '- [ ] ladders\n- [ ] crates\n- [ ] cider press' });

  async function data() {
    const issues = {};
    for (const { number, title, body, state, labels } of await repo('issues?state=all')) {
      const comments = (await repo(`issues/${number}/comments`)).map(comment => unixLines(comment.body));
      issues[number] = { title, body: unixLines(body), state, labels: labels.map(label => label.name), comments };
    }
    const files = {};
    for (const { path } of await repo('contents')) files[path] = atob((await repo(`contents/${path}`)).content);
    return { issues, files };
  }
  return { url: `${url}/user/login?redirect_to=/${repository}`, password, data };
}

const unixLines = string => string.replaceAll('\r\n', '\n');

async function signIn(agent, { password }) {
  const form = await agent.snapshot();
  await agent.type(ref(form, 'textbox "Username'), 'grace');
  return agent.type(ref(form, 'textbox "Password'), password, { submit: true });
}

const report = 'Steps:\n\n1. Call `prune("oak")`\n2. Wait\n\nNothing is cut.';
const program =
  'def prune(tree):\n    for branch in tree.branches:\n        if branch.dead:\n            branch.cut("clean")\n    return tree\n';

/** @type {import('../harness/task.js').Application} */
export default {
  needs: { from: 'conda', packages: ['gitea=1.25.5', 'git=2.55.0'] },
  start,
  tasks: {
    'file-issue': {
      goal: 'File an issue with numbered steps, and label it "bug".',
      async perform(agent, site) {
        await agent.click(ref(await signIn(agent, site), 'Issues 1"'));
        const form = await agent.click(role('link', 'New Issue'));
        await agent.type(ref(form, 'textbox "Title'), 'prune does nothing');
        await agent.type(ref(form, 'textbox "Leave a comment'), report);
        await agent.click(text('Labels'));
        await agent.click(text('bug'));
        await agent.press('Escape');
        await agent.click(role('button', 'Create Issue'));
      },
      change(data) {
        data.issues[2] = { title: 'prune does nothing', body: report, state: 'open', labels: ['bug'], comments: [] };
      },
    },

    'close-issue': {
      goal: 'In the harvest issue, tick "crates", then close it with a comment.',
      async perform(agent, site) {
        await agent.click(ref(await signIn(agent, site), 'Issues 1"'));
        const issue = await agent.click(role('link', 'Plan the harvest'));
        await agent.click(`getByRole('listitem').filter({ hasText: 'crates' }).getByRole('checkbox')`);
        await agent.command(`fill ${ref(issue, 'textbox "Leave a comment')} Bo said "enough" for this year`);
        await agent.click(role('button', 'Close with Comment'));
      },
      change({ issues: { 1: issue } }) {
        issue.body = issue.body.replace('[ ] crates', '[x] crates');
        issue.comments.push('Bo said "enough" for this year');
        issue.state = 'closed';
      },
    },

    'edit-file': {
      goal: 'Replace prune.py with an indented program in the web editor, and commit it.',
      async perform(agent, site) {
        await agent.click(ref(await signIn(agent, site), 'link "prune.py"'));
        await agent.click(role('link', 'Edit File'));
        await agent.command('wait selector .monaco-editor 30000');
        await agent.type(ref(await agent.snapshot(), 'textbox "Editor content'), program);
        await agent.click(role('button', 'Commit Changes'));
      },
      change(data) {
        data.files['prune.py'] = program;
      },
    },
  },
};
