// Node-RED: a flow drawn in SVG, side trays, and Monaco.
import { randomUUID } from 'node:crypto';
import { createRequire } from 'node:module';
import { role, text } from '../harness/agent.js';
import { freeAddress } from '../harness/stage.js';

const flow = [
  { id: 'tab', type: 'tab', label: 'Greenhouse' },
  { id: 'sensor', type: 'inject', z: 'tab', name: 'Sensor', props: [], repeat: '', x: 140, y: 100, wires: [['convert']] },
  { id: 'convert', type: 'function', z: 'tab', name: 'Convert', func: 'return msg;', outputs: 1, x: 340, y: 100, wires: [[]] },
  { id: 'log', type: 'debug', z: 'tab', name: 'Log', active: true, complete: 'payload', x: 540, y: 200, wires: [] },
];

async function start(stage) {
  const { port, url: origin } = await freeAddress();
  // A flow can run programs, so the editor is at an address that only this run knows.
  const httpAdminRoot = `/${randomUUID()}/`;
  const settings = {
    uiHost: '127.0.0.1',
    uiPort: port,
    httpAdminRoot,
    flowFile: 'flows.json',
    telemetry: { enabled: false, updateNotification: false },
    externalModules: { palette: { allowInstall: false } },
    editorTheme: { tours: false, palette: { catalogues: [] } },
  };
  stage.write('settings.js', `module.exports = ${JSON.stringify(settings)}`);
  stage.write('flows.json', JSON.stringify(flow));
  const url = origin + httpAdminRoot;
  await stage.start(url, process.execPath, [
    createRequire(import.meta.url).resolve('node-red/red.js'),
    '--userDir',
    stage.folder,
  ]);

  // The editor fills in defaults as it deploys, so only what a person set is compared.
  const nodes = () => JSON.parse(stage.read('flows.json')).filter(node => node.z);
  return { url, data: () => Object.fromEntries(nodes().map(({ name, type, func, wires }) => [name, { type, func, wires }])) };
}

const program = 'if (msg.payload > 30) {\n    msg.topic = "hot";\n}\nreturn msg;';

/** @type {import('../harness/task.js').Application} */
export default {
  start,
  tasks: {
    'edit-function': {
      goal: 'Give the Convert node new code and the name Classify, and deploy.',
      async perform(agent) {
        await agent.command('wait text Convert 60000');
        // The node's ref is that of its label, which takes no pointer events.
        await agent.doubleClick('#convert');
        await agent.type(`getByRole('textbox', { name: 'Name' })`, 'Classify');
        await agent.type(role('textbox', 'Editor content'), program);
        await agent.click(role('button', 'Done'));
        await agent.click(text('Deploy'));
      },
      change(nodes) {
        nodes.Classify = { ...nodes.Convert, func: program };
        delete nodes.Convert;
      },
    },

    'wire-nodes': {
      goal: 'Draw a wire from Convert to Log, and deploy.',
      async perform(agent) {
        await agent.command('wait text Convert 60000');
        // Ports have no role, name or ref.
        await agent.drag('#convert .red-ui-flow-port-output', '#log .red-ui-flow-port-input');
        await agent.click(text('Deploy'));
      },
      change(nodes) {
        nodes.Convert.wires = [['log']];
      },
    },
  },
};
