// The one place that knows which server and browser an agent gets.
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { bin, prerequisite, SetupError } from './install.js';

export const findChromium = () => prerequisite('chromium', 'On Debian: apt install chromium');

export const engine = process.env.ENGINE || 'chromium';

/** The flags that choose the engine. Only Chromium can work in a hidden tab. */
export function engineFlags() {
  if (engine === 'chromium') return ['--background', `--executable-path=${findChromium()}`];
  if (engine === 'firefox' || engine === 'webkit') return [`--browser=${engine}`];
  throw new SetupError(`ENGINE must be chromium, firefox or webkit, not "${engine}".`);
}

/**
 * Starts the built binary with a new browser, which in Chromium has the real extension.
 * Its workspace is `workspace` in the stage's folder.
 * @param {import('./stage.js').Stage} stage
 * @param {string[]} moreFlags
 */
export function connect(stage, moreFlags = []) {
  const flags = ['--headless', '--isolated', '--viewport-size=1280x900', `--output-dir=${stage.path('output')}`];
  const browser = [...engineFlags(), `--proxy-server=${stage.deadEnd}`];
  return serve(stage, join(bin, 'mcp-extension'), ['launch', ...flags, ...browser, ...moreFlags]);
}

/**
 * Starts an MCP server, and returns its client.
 * @param {import('./stage.js').Stage} stage @param {string} command @param {string[]} args
 */
export async function serve(stage, command, args) {
  const transport = new StdioClientTransport({
    command,
    args,
    cwd: stage.path('workspace'),
    env: { MCP_EXTENSION_HOME: stage.path('state') },
    stderr: stage.log,
  });
  const client = new Client({ name: 'apps', version: '1' });
  stage.defer(() => client.close());
  await client.connect(transport);
  return client;
}
